#include "rail/ring_facts.hpp"

namespace fareflow::rail {
namespace {

constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();
/// Someone who leaves after this for the night has not spent that day on the trip.
constexpr Seconds kEvening = 16 * kHour;

/// One ring's facts.
struct Row {
  float* values;

  float operator[](Fact fact) const { return values[index(fact)]; }
  void set(Fact fact, auto value) const { values[index(fact)] = static_cast<float>(value); }
  /// Without a branch to guess.
  void set_if(bool known, Fact fact, auto value) const {
    constexpr std::array kSpoil = {kUnknown, 0.0F};
    set(fact, static_cast<float>(value) + kSpoil[known]);
  }
};

void set_dates(Row row, const Context& context, const Ring& ring, const Ticket& out, const Ticket& back) {
  const Day first = day_of(out.departure), last = day_of(back.departure);
  const DayFacts &start = context.on(first), &end = context.on(last);
  const Seconds start_time = out.departure - start_of(first), end_time = back.departure - start_of(last);
  // Where a ring starts or ends with a gap, nobody knows when.
  const bool has_start = out.from == ring.home, has_end = back.to == ring.end_home;
  const Day first_spent = first + static_cast<Day>((start_time >= kEvening) & (last > first));
  const int worked = context.on(last + 1).workdays_before - context.on(first_spent).workdays_before;
  const int days = last + 1 - first_spent;
  using enum Fact;
  row.set_if((ring.tickets > 1) | (has_start & has_end), nights, last - first);
  row.set(workdays, worked);
  row.set(days_off, days - worked);
  row.set(workday_share, static_cast<float>(worked) / static_cast<float>(days));
  row.set_if(has_start, start_weekday, start.weekday + 1);
  row.set_if(has_end, end_weekday, end.weekday + 1);
  row.set_if(has_start & (start_time > 0), start_hour, in_days(start_time) * 24);
  row.set_if(has_end & (end_time > 0), end_hour, in_days(end_time) * 24);
  row.set(month, start.month);
  row.set(day_of_year, start.day_of_year);
  row.set(holiday, (start.holiday != 0) | (end.holiday != 0));
  row.set(winter_festival, start.winter_festival | end.winter_festival |
                               (start.winter_vacation & end.winter_vacation & (start.tide != end.tide)));
  row.set(winter_vacation, start.winter_vacation | end.winter_vacation);
  row.set(summer, start.summer | end.summer);
}

}  // namespace

void RingFacts::add(std::span<const Ticket> history, std::span<const Ring> rings,
                    const Passenger& passenger) {
  if (values_.size() < (rows_ + rings.size()) * kFacts) values_.resize(2 * (rows_ + rings.size()) * kFacts);
  if (places_.size() < rings.size()) places_.resize(rings.size());
  for_each_chain(rings, [&](std::span<const Ring> chain) { add_chain(history, chain, passenger); });
}

void RingFacts::add_chain(std::span<const Ticket> history, std::span<const Ring> year,
                          const Passenger& passenger) {
  using enum Fact;
  float* const first_row = &values_[rows_ * kFacts];
  rows_ += year.size();
  numbers_.clear();
  std::fill_n(places_.begin(), year.size(), Place{});
  bool any_student_ticket = false;
  int working_rings = 0;
  Row row = {first_row};
  for (const Ring& ring : year) {
    const std::span<const Ticket> legs = ring.of(history);
    const bool student_fare =
        (legs.front().type == TicketType::student) || (legs.back().type == TicketType::student);
    any_student_ticket |= student_fare;
    row.set(topology, ring.topology);
    row.set(tickets, ring.tickets);
    row.set(gaps, ring.gaps);
    row.set(destinations, ring.destinations);
    row.set(km, context_.km(ring.home, ring.main_destination));
    row.set(student_ticket, student_fare);
    row.set_if(passenger.native != City::none, to_native,
               (ring.main_destination == passenger.native) & (ring.home != passenger.native));
    set_dates(row, context_, ring, legs.front(), legs.back());
    working_rings += row[days_off] == 0 ? 1 : 0;

    Place& place = places_[numbers_.number(ring.main_destination)];
    place.rings += 1;
    place.timed_rings += static_cast<float>(row[nights] >= 0);
    place.nights += std::max(0.0F, row[nights]);
    place.workday_shares += row[workday_share];
    place.festival += row[winter_festival];
    row.values += kFacts;
  }

  const ChainType type = chain_type(year, chains_);
  const float working_share = static_cast<float>(working_rings) / static_cast<float>(year.size());
  row = {first_row};
  for (const Ring& ring : year) {
    const Place& place = places_[numbers_.find(ring.main_destination)];
    row.set(chain, type);
    row.set(student, any_student_ticket);
    row.set_if(passenger.birth_year != 0, age, ring.year - passenger.birth_year);
    row.set_if(passenger.native != City::none, migrant, ring.home != passenger.native);
    row.set(rings, year.size());
    row.set(working_ring_share, working_share);
    row.set(repeats, place.rings);
    row.set(place_nights, place.nights / place.timed_rings);
    row.set(place_workday_share, place.workday_shares / place.rings);
    row.set(festival_place, place.festival > 0);
    row.values += kFacts;
  }
}

}  // namespace fareflow::rail
