#include "rail/links.hpp"

namespace fareflow::rail {
namespace {

/// Habits are read from this many tickets on either side of a link.
constexpr int kNeighbours = 8;
constexpr int kTourTickets = 5;
constexpr Seconds kDayTripSeconds = 16 * kHour;

constexpr unsigned bit(Term term, bool holds = true) { return static_cast<unsigned>(holds) << index(term); }

/// A pause has terms of at most one of these kinds.
constexpr unsigned kOnlyUnconnected = bit(Term::unconnected) | bit(Term::far_gap) | bit(Term::touring);
constexpr unsigned kHabits = bit(Term::commuting) | bit(Term::overstay);
constexpr unsigned kOnlyConnected = kHabits | bit(Term::vacation) | bit(Term::student) | bit(Term::native);

bool is_touring(std::span<const Ticket> history, int i, City home) {
  const auto away_after = [&](int j) { return history[j].to != home && history[j + 1].from != home; };
  int first = i, last = i + 1;
  while (first > 0 && last - first < kTourTickets && away_after(first - 1)) --first;
  while (last + 1 < std::ssize(history) && last - first < kTourTickets && away_after(last)) ++last;
  return last - first + 1 >= kTourTickets;
}

/// Compares the stay after ticket `i` with the neighbouring stays in the same city.
unsigned habit_terms(std::span<const Ticket> history, int i, bool vacation) {
  const City city = history[i].to;
  const Seconds pause = pause_between(history[i], history[i + 1]);
  int stays = -1, day_trips = 0, shorter = 0;
  const int end = std::min<int>(i + kNeighbours + 1, history.size() - 1);
  for (int j = std::max(i - kNeighbours, 0); j < end; ++j) {
    const Ticket &out = history[j], &back = history[j + 1];
    const bool there = (out.to == city) & (back.from == city) & (out.from == back.to);
    const Seconds stay = back.departure - end_of(out);
    stays += there;
    day_trips += there & (stay <= kDayTripSeconds);
    shorter += there & (2 * stay < pause);
  }
  const auto habit = [&](int count) { return count >= 3 && 4 * count >= 3 * stays; };
  return habit(day_trips) ? bit(Term::commuting) : bit(Term::overstay, habit(shorter) && !vacation);
}

}  // namespace

float RingDistance::weight_of(Terms terms) const {
  float product = 1;
  for (std::size_t term = 0; term < kTerms; ++term) product *= (terms >> term & 1) != 0 ? weights[term] : 1;
  return product;
}

LinkMeter::LinkMeter(const Context& context, const RingSettings& settings, bool all_terms)
    : context_(context), settings_(settings) {
  std::array<float, 3> heaviest = {1, 1, 1};
  for (unsigned terms = 0; terms < weight_of_.size(); ++terms) {
    if ((terms & kOnlyConnected) != 0 && (terms & kOnlyUnconnected) != 0) continue;
    if ((terms & kHabits) == kHabits) continue;
    weight_of_[terms] = settings.distance.weight_of(terms);
    const Kind kind = (terms & kOnlyUnconnected) != 0 ? kUnconnected
                      : (terms & kHabits) != 0        ? kHabitual
                                                      : kConnected;
    heaviest[kind] = std::max(heaviest[kind], weight_of_[terms]);
  }
  heaviest[kHabitual] = std::max(heaviest[kHabitual], heaviest[kConnected]);
  for (std::size_t kind = 0; kind < heaviest.size() && !all_terms; ++kind) {
    heeded_seconds_[kind] =
        static_cast<Seconds>(0.99 * settings.distance.threshold_days / heaviest[kind] * kDay);
  }
}

void LinkMeter::look_closer(std::span<const Ticket> history, int i, Homes homes, bool opens_ring,
                            const Passenger& passenger, Link& link) const {
  const Ticket &before = history[i], &after = history[i + 1];
  if (settings_.method == RingMethod::plain) {
    link.distance = in_days(after.departure - before.departure);
    link.reason = link.distance < settings_.plain_threshold_days ? Reason::short_pause : Reason::long_pause;
  } else if (link.reason == Reason::short_pause) {
    link.terms = terms_of(history, i, homes.at_start, passenger);
    link.distance *= weight_of_[link.terms];
    if (link.distance >= settings_.distance.threshold_days) link.reason = Reason::long_pause;
  } else if (link.reason == Reason::arrived_home && after.from == before.to) {
    const Seconds pause = pause_between(before, after);
    const bool returns = opens_ring && before.from == before.to && after.to_station != before.to_station;
    if (pause <= settings_.transfer_seconds) {
      link = {Reason::same_city_change, 0, link.pause_days};
    } else if (returns && pause <= settings_.outing_seconds) {
      link = {Reason::same_city_return, 0, link.pause_days};
    }
  }
}

Terms LinkMeter::terms_of(std::span<const Ticket> history, int i, City home,
                          const Passenger& passenger) const {
  const Ticket &before = history[i], &after = history[i + 1];
  const Day first_day = day_of(before.departure), last_day = day_of(after.departure);
  const DayFacts &first = context_.on(first_day), &last = context_.on(last_day);
  const bool aged = passenger.birth_year != 0;
  const int age = first.year - passenger.birth_year;

  const unsigned terms = bit(Term::holiday, (first.holiday != 0) & (first.holiday == last.holiday)) |
                         bit(Term::retired, aged & (age >= settings_.retired_age));
  if (before.to != after.from) {
    const float gap = context_.squared_km(before.to, after.from);
    const float by_home =
        std::max(context_.squared_km(before.to, home), context_.squared_km(home, after.from));
    return terms | bit(Term::unconnected) | bit(Term::far_gap, gap >= by_home) |
           bit(Term::touring, is_touring(history, i, home));
  }
  const bool vacation = 2 * (last.ordinary_days_before - first.ordinary_days_before) < last_day - first_day;
  const bool student_ticket = (before.type == TicketType::student) | (after.type == TicketType::student);
  const bool habitual = history.size() >= kHabitTickets && pause_between(before, after) > kDayTripSeconds &&
                        before.from == after.to;
  return terms | (habitual ? habit_terms(history, i, vacation) : 0) | bit(Term::vacation, vacation) |
         bit(Term::student, student_ticket | (aged & (age <= settings_.student_age))) |
         bit(Term::native, before.to == passenger.native);
}

}  // namespace fareflow::rail
