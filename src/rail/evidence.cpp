#include "rail/evidence.hpp"

#include <bit>
#include <utility>

namespace fareflow::rail {
namespace {

constexpr float kShortestPauseDays = 0.125F;
/// Close cities are sought among this many of the busiest, which keeps the search linear in the tickets.
constexpr int kBusiestCities = 8;
constexpr int kTermWindowDays = 35;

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
    connected_log_odds_[step] = std::log(odds / (1 + odds * missed * missed / 4));
    unconnected_log_odds_[step] = std::log((1 + odds) / (1 + odds * missed));
    edge_log_odds_[step] = std::log((2 + odds) / (1 + odds * missed));
  }
}

void Evidence::gather(std::span<const Ticket> history, const Passenger& passenger) {
  years_.clear();
  candidates_.clear();
  const int size = static_cast<int>(history.size());
  for (int first = 0, end = 0; first < size; first = end) {
    const int year = context_.year_at(history[first].departure);
    const DayRange observed = context_.observed_in(year);
    year_start_ = start_of(observed.first);
    year_end_ = start_of(observed.last + 1);
    const int first_candidate = static_cast<int>(candidates_.size());
    numbers_.clear();
    for (; end < size && (end == first || history[end].departure < year_end_); ++end) {
      for (const City city : {history[end].from, history[end].to}) {
        if (numbers_.number(city) + first_candidate == std::ssize(candidates_)) {
          candidates_.push_back({.city = city, .native = city == passenger.native});
        }
      }
      if (history[end].type == TicketType::student) add_student_ticket(history[end], first_candidate);
    }
    years_.push_back({year, first, end - first, first_candidate, numbers_.size()});
    gather_year(history, years_.back());
  }
}

// A student leaves school as a term ends, and reaches it as one begins.
void Evidence::add_student_ticket(const Ticket& ticket, int first_candidate) {
  const auto term_days_before = [&](int days) {
    return context_.on(day_of(ticket.departure) + days).ordinary_days_before;
  };
  const int more_after =
      term_days_before(kTermWindowDays) - 2 * term_days_before(0) + term_days_before(-kTermWindowDays);
  const City school = more_after > 0 ? ticket.to : ticket.from;
  candidates_[first_candidate + numbers_.find(school)].school_days +=
      static_cast<float>(std::abs(more_after));
}

void Evidence::gather_year(std::span<const Ticket> history, const TravelYear& year) {
  const std::span<Candidate> candidates = of(year);
  const auto tickets = history.subspan(year.first_ticket, year.tickets);
  // A pause across New Year may have one end in a city that is no candidate this year.
  Candidate elsewhere;
  const auto candidate = [&](City city) -> Candidate& {
    const int number = numbers_.find(city);
    return number < 0 ? elsewhere : candidates[number];
  };

  const int last = year.first_ticket + year.tickets - 1;
  if (year.first_ticket == 0) {
    add_edge(start_of(context_.observed().first), history[0].departure, history[0], candidates[0],
             &Candidate::days_before);
  }
  const int last_pause = std::min<int>(last, history.size() - 2);
  for (int i = std::max(year.first_ticket - 1, 0); i <= last_pause; ++i) {
    add_pause(history[i], history[i + 1], candidate(history[i].to), candidate(history[i + 1].from));
  }
  if (last > last_pause) {
    add_edge(end_of(history[last]), start_of(context_.observed().last + 1), history[last],
             candidate(history[last].to), &Candidate::days_after);
  }
  if (context_.has_positions() && candidates.size() > 2) merge_close_cities(tickets, candidates);
}

inline Evidence::Spell Evidence::spell_between(Seconds from, Seconds to) const {
  from = std::clamp(from, year_start_, year_end_);
  to = std::clamp(to, from, year_end_);
  const DayFacts &first = context_.on(day_of(from)), &end = context_.on(day_of(to));
  return {in_days(to - from), static_cast<float>(end.ordinary_days_before - first.ordinary_days_before),
          static_cast<float>(end.weekend_nights_before - first.weekend_nights_before)};
}

inline void Evidence::add_pause(const Ticket& before, const Ticket& after, Candidate& reached,
                                Candidate& left) {
  const Seconds pause = pause_between(before, after);
  const bool connected = before.to == after.from;
  if (connected && pause <= settings_.transfer_seconds && before.from != after.to) {
    reached.pause_log_odds += connected_log_odds_[0];
    return;
  }
  const Spell spell = spell_between(after.departure - pause, after.departure);
  const float vacation_days = std::max(spell.days - spell.ordinary_days - 1, 0.0F);
  const int step = step_of(in_days(pause) - vacation_days * (1 - settings_.vacation_weight));
  const float log_odds = connected ? connected_log_odds_[step] / 2 : unconnected_log_odds_[step];

  for (Candidate* city : {&reached, &left}) {
    (connected ? city->stay_days : city->loose_days) += spell.days / 2;
    city->ordinary_days += spell.ordinary_days / 2;
    city->weekend_nights += spell.weekend_nights / 2;

    city->pause_log_odds += log_odds;
    city->visits += 1;
  }
  const int holiday_before = context_.on(day_of(before.departure)).holiday;
  const int holiday_after = context_.on(day_of(after.departure)).holiday;
  reached.holiday_ends += static_cast<float>((holiday_before != 0) & (holiday_before != holiday_after));
  left.holiday_ends += static_cast<float>((holiday_after != 0) & (holiday_before != holiday_after));
}

void Evidence::add_edge(Seconds from, Seconds to, const Ticket& ticket, Candidate& city,
                        float Candidate::* days) {
  const Spell spell = spell_between(from, to);
  city.*days = spell.days;
  city.ordinary_days += spell.ordinary_days;
  city.weekend_nights += spell.weekend_nights;

  city.pause_log_odds += edge_log_odds_[step_of(in_days(std::max<Seconds>(to - from, 0)))];
  city.visits += 1;
  city.holiday_ends += context_.on(day_of(ticket.departure)).holiday != 0 ? 1 : 0;
}

void Evidence::merge_close_cities(std::span<const Ticket> tickets, std::span<Candidate> candidates) {
  busiest_.clear();
  for (Candidate& candidate : candidates) {
    if (candidate.visits > 0) busiest_.push_back(&candidate);
  }
  if (busiest_.size() > kBusiestCities) {
    std::ranges::nth_element(busiest_, busiest_.begin() + kBusiestCities, {},
                             [](Candidate* c) { return std::pair(-c->visits, c); });
    busiest_.resize(kBusiestCities);
    std::ranges::sort(busiest_);
  }
  for (std::size_t i = 1; i < busiest_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      Candidate &a = *busiest_[j], &b = *busiest_[i];
      if (!(context_.squared_km(a.city, b.city) <= settings_.close_km * settings_.close_km)) continue;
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
