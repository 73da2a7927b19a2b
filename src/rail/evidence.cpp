#include "rail/evidence.hpp"

#include <bit>
#include <utility>

namespace fareflow::rail {
namespace {

constexpr float kShortestPauseDays = 0.125F;
/// Close cities are sought among this many of the busiest, which keeps the search linear in the tickets.
constexpr int kBusiestCities = 8;
constexpr int kTermWindowDays = 35;
/// When the records begin or end, however soon before the first ticket or after the last.
constexpr float kOddsOfBeingHome = 5;

}  // namespace

// A float's leading bits are its logarithm, near enough.
int Evidence::step_of(float days) {
  const auto bits = [](float value) { return std::bit_cast<std::int32_t>(value) >> 20; };
  return std::min(bits(days + kShortestPauseDays) - bits(kShortestPauseDays), kSteps - 1);
}

Evidence::Evidence(const Context& context, const EvidenceSettings& settings)
    : context_(context), settings_(settings) {
  const float missed = settings.unticketed_share;
  for (int step = 0; step < kSteps; ++step) {
    const float days = std::ldexp(kShortestPauseDays * (1 + static_cast<float>(step % 8) / 8), step / 8);
    // The odds of a home grow with a pause's length. They level off, because a long pause away from home
    // can also be explained by unticketed moves: two if the tickets connect, else one.
    const float odds = days / settings.even_pause_days;
    pause_log_odds_[1][step] = std::log(odds / (1 + odds * missed * missed / 4)) / 2;
    pause_log_odds_[0][step] = std::log((1 + odds) / (1 + odds * missed));
    edge_log_odds_[step] = std::log((kOddsOfBeingHome + odds) / (1 + odds * missed));
  }
}

void Evidence::gather(std::span<const Ticket> history) {
  years_.clear();
  if (ends_.size() < history.size()) {
    ends_.resize(history.size());
    cities_.resize(2 * history.size());
  }
  const int size = static_cast<int>(history.size());
  for (int first = 0, end = 0, first_candidate = 0; first < size; first = end) {
    const int year = context_.year_at(history[first].departure);
    const DayRange observed = context_.observed_in(year);
    const Seconds year_end = std::max(start_of(observed.last + 1), history[first].departure + 1);
    numbers_.clear();
    for (; end < size && history[end].departure < year_end; ++end) {
      const City from = history[end].from, to = history[end].to;
      const Ends ends = {numbers_.number(from), numbers_.number(to)};
      ends_[end] = ends;
      cities_[ends.from] = from;
      cities_[ends.to] = to;
    }
    const int count = numbers_.size();
    if (std::ssize(candidates_) < first_candidate + count) {
      candidates_.resize(first_candidate + count);
      near_others_.resize(candidates_.size());
    }
    for (int i = 0; i < count; ++i) {
      candidates_[first_candidate + i] = {};
      candidates_[first_candidate + i].city = cities_[i];
    }
    gather_year(history, years_.emplace_back(year, first, end - first, first_candidate, count), observed);
    first_candidate += count;
  }
}

// Arithmetic stands in for branches here: no processor can guess what kind of pause comes next.
template <bool AcrossNewYear>
[[gnu::always_inline]] inline void Evidence::add_pause(const Ticket& before, const Ticket& after,
                                                       Presence& reached, Presence& left,
                                                       DayRange observed) const {
  const DayFacts &first = context_.at(before.departure), &last = context_.at(after.departure);
  const Seconds pause = pause_between(before, after);
  const bool connected = before.to == after.from;
  const int stopped = !(connected & (pause <= settings_.transfer_seconds) & (before.from != after.to));
  float days = in_days(pause);
  int ordinary_days = last.ordinary_days_before - first.ordinary_days_before;
  int weekend_nights = last.weekend_nights_before - first.weekend_nights_before;
  const float vacation_days = days - std::min(static_cast<float>(ordinary_days + 1), days);
  const float log_odds =
      pause_log_odds_[connected][stopped * step_of(days - vacation_days * (1 - settings_.vacation_weight))];
  if constexpr (AcrossNewYear) {
    const Presence part = edge(after.departure - pause, after.departure, false, observed);
    days = part.open_days;
    ordinary_days = static_cast<int>(part.ordinary_days);
    weekend_nights = static_cast<int>(part.weekend_nights);
  }
  const float stay_days = days * static_cast<float>(stopped & connected),
              open_days = days * static_cast<float>(!connected);
  Presence half = {stay_days / 2,
                   open_days / 2,
                   static_cast<float>(stopped * ordinary_days) / 2,
                   static_cast<float>(stopped * weekend_nights) / 2,
                   static_cast<float>(stopped),
                   log_odds};
  const int other_holiday = stopped & ((first.holiday != last.holiday) | (first.holiday == 0));
  half.holiday_ends = static_cast<float>(other_holiday & (first.tide < 0));
  reached.add(half);
  half.holiday_ends = static_cast<float>(other_holiday & (last.tide > 0));
  left.add(half);
}

inline Presence Evidence::edge(Seconds from, Seconds to, bool holiday_end, DayRange observed) const {
  const float log_odds = edge_log_odds_[step_of(in_days(std::max<Seconds>(to - from, 0)))];
  const Seconds year_end = start_of(observed.last + 1);
  from = std::min(std::max(from, start_of(observed.first)), year_end);
  to = std::min(std::max(to, from), year_end);
  const DayFacts &first = context_.at(from), &end = context_.at(to);
  return {.open_days = in_days(to - from),
          .ordinary_days = static_cast<float>(end.ordinary_days_before - first.ordinary_days_before),
          .weekend_nights = static_cast<float>(end.weekend_nights_before - first.weekend_nights_before),
          .visits = 1,
          .pause_log_odds = log_odds,
          .holiday_ends = static_cast<float>(holiday_end)};
}

void Evidence::gather_year(std::span<const Ticket> history, const TravelYear& year, DayRange observed) {
  const std::span<Candidate> candidates = of(year);
  const int first = year.first_ticket, last = first + year.tickets - 1;
  // A pause across New Year may have one end in a city that is no candidate this year.
  Presence elsewhere;
  const auto in = [&](City city) -> Presence& {
    const int number = numbers_.find(city);
    return number < 0 ? elsewhere : candidates[number];
  };

  if (first == 0) {
    const Seconds departure = history[first].departure;
    candidates[0].add(
        edge(start_of(context_.watched().first), departure, context_.at(departure).tide > 0, observed));
  } else {
    add_pause<true>(history[first - 1], history[first], in(history[first - 1].to), candidates[0], observed);
  }
  bool student = history[last].type == TicketType::student;
  for (int i = first; i < last; ++i) {
    add_pause<false>(history[i], history[i + 1], candidates[ends_[i].to], candidates[ends_[i + 1].from],
                     observed);
    student |= history[i].type == TicketType::student;
  }
  Candidate& destination = candidates[ends_[last].to];
  if (last + 1 == std::ssize(history)) {
    destination.add(edge(end_of(history[last]), start_of(context_.watched().last + 1),
                         context_.at(history[last].departure).tide < 0, observed));
  } else {
    add_pause<true>(history[last], history[last + 1], destination, in(history[last + 1].from), observed);
  }

  for (int i = first; student && i <= last; ++i) {
    if (history[i].type == TicketType::student)
      add_student_ticket(history[i], candidates[ends_[i].from], candidates[ends_[i].to]);
  }
  if (context_.has_positions()) merge_close_cities(history.subspan(first, year.tickets), candidates);
}

// A student leaves school as a term ends, and reaches it as one begins.
void Evidence::add_student_ticket(const Ticket& ticket, Candidate& from, Candidate& to) const {
  const auto term_days_before = [&](int days) {
    return context_.at(ticket.departure + days * kDay).ordinary_days_before;
  };
  const int more_after =
      term_days_before(kTermWindowDays) - 2 * term_days_before(0) + term_days_before(-kTermWindowDays);
  (more_after > 0 ? to : from).school_days += static_cast<float>(std::abs(more_after));
}

void Evidence::merge_close_cities(std::span<const Ticket> tickets, std::span<Candidate> candidates) {
  int count = 0;
  for (int i = 0; i < std::ssize(candidates); ++i) {
    near_others_[count] = i;
    count += context_.nearest_km(candidates[i].city) <= settings_.close_km ? 1 : 0;
  }
  if (count > kBusiestCities) {
    const auto some = std::span(near_others_).first(count);
    std::ranges::partial_sort(some, some.begin() + kBusiestCities, {},
                              [&](int i) { return std::pair(-candidates[i].visits, i); });
    count = kBusiestCities;
  }
  for (int i = 1; i < count; ++i) {
    for (int j = 0; j < i; ++j) {
      Candidate &a = candidates[near_others_[j]], &b = candidates[near_others_[i]];
      if (context_.squared_km(a.city, b.city) > settings_.close_km * settings_.close_km) continue;
      const auto joins = [&](const Ticket& t) {
        return (t.from == a.city && t.to == b.city) || (t.from == b.city && t.to == a.city);
      };
      if (std::ranges::any_of(tickets, joins)) continue;
      Candidate &busier = a.visits >= b.visits ? a : b, &other = a.visits >= b.visits ? b : a;
      busier.visits += std::exchange(other.visits, 0);
    }
  }
}

}  // namespace fareflow::rail
