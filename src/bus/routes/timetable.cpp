#include "bus/routes/timetable.hpp"

#include <algorithm>

namespace fareflow::bus {

Services::Services(const Route& route, Seconds dwell_seconds)
    : stops{route.stops, {route.stops.rbegin(), route.stops.rend()}},
      legs(route.legs),
      times{running_times(legs[kMorning], dwell_seconds), running_times(legs[kEvening], dwell_seconds)} {}

void Ridership::add(const Commute& commute, const Seat& seat, const Services& services, Seconds day_start) {
  const std::vector<Seconds>& morning = services.times[kMorning];
  boardings.resize(morning.size());
  alightings.resize(morning.size());
  ++riders;
  ++boardings[seat.board];
  ++alightings[seat.alight];

  const Seconds ride = morning[seat.alight] - morning[seat.board];
  const bool is_timed = commute.journey_seconds != kNoTime;
  timed += is_timed ? 1 : 0;
  saved_seconds += is_timed ? commute.journey_seconds - ride : 0;
  const auto wish = [&](Service service, Seconds clock, Seconds earlier) {
    const Seconds start = time_of_day(clock - day_start) + day_start - earlier;
    ++wishes[service][static_cast<int>(std::max<Seconds>(start, 0) / kMinute)];
  };
  if (commute.outbound_time != kNoTime)
    wish(kMorning, commute.outbound_time, morning[seat.alight] - (is_timed ? commute.journey_seconds : ride));
  if (commute.return_time != kNoTime)
    wish(kEvening, commute.return_time, services.times[kEvening][morning.size() - 1 - seat.alight]);
}

void Ridership::add(const Ridership& other) {
  riders += other.riders;
  timed += other.timed;
  saved_seconds += other.saved_seconds;
  boardings.resize(std::max(boardings.size(), other.boardings.size()));
  alightings.resize(boardings.size());
  for (std::size_t stop = 0; stop < other.boardings.size(); ++stop) {
    boardings[stop] += other.boardings[stop];
    alightings[stop] += other.alightings[stop];
  }
  for (const Service service : {kMorning, kEvening}) {
    for (const auto& [minute, count] : other.wishes[service]) wishes[service][minute] += count;
  }
}

Departures plan_departures(const std::map<int, std::int64_t>& wishes, std::int64_t buses, Seconds otherwise) {
  std::vector<int> minutes;
  for (const auto& [minute, riders] : wishes) minutes.insert(minutes.end(), riders, minute);
  if (minutes.empty()) return {std::vector(buses, otherwise), kNoNumber};
  Departures plan;
  const auto riders = std::ssize(minutes);
  for (std::int64_t bus = 0; bus < buses; ++bus) {
    const int start = minutes[(2 * bus + 1) * riders / (2 * buses)];
    plan.starts.push_back(start * kMinute);
    for (std::int64_t rider = bus * riders / buses; rider < (bus + 1) * riders / buses; ++rider)
      plan.shifted_minutes += std::abs(minutes[rider] - start);
  }
  plan.shifted_minutes /= static_cast<double>(riders);
  return plan;
}

std::vector<StreetUse> streets_used(std::span<const Leg> legs, const network::StreetGraph& streets) {
  std::vector<StreetUse> uses;
  if (streets.street_of.empty()) return uses;
  for (const Leg& leg : legs) {
    for (const auto [arc, from_metres, to_metres] : leg.way.stretches) {
      const int street = streets.street_of[network::link_of(arc)];
      if (to_metres <= from_metres) continue;
      if (uses.empty() || uses.back().street != street) uses.push_back({street, 0});
      uses.back().metres += to_metres - from_metres;
    }
  }
  return uses;
}

}  // namespace fareflow::bus
