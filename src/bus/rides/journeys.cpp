#include "bus/rides/journeys.hpp"

#include <algorithm>
#include <utility>

namespace fareflow::bus {
namespace {

Journey journey_of(const Trip& trip, const StopMap& map) {
  const auto end = [&](Seconds time, Station station, LineStop stop, bool guessed) {
    return JourneyEnd{time, station, stop, guessed ? trip.confidence : 1, guessed};
  };
  return {.start = end(trip.entry_time, trip.entry_station, map.entry_of(trip), trip.guessed(kEntryStation)),
          .end = end(trip.exit_time, trip.exit_station, map.exit_of(trip), trip.guessed(kExitStation)),
          .modes = static_cast<std::uint8_t>(1 << index(trip.mode)),
          .personal = trip.personal()};
}

/// Nobody changes to the line that they have just left, or leaves a station in order to enter it.
bool may_change(const Trip& from, const Trip& to) {
  if (!from.personal() || !to.personal()) return false;
  if (from.mode != to.mode) return true;
  return from.mode == Mode::metro ? from.exit_station != to.entry_station
                                  : from.line == Line::none || from.line != to.line;
}

/// Of one person: 0 is the holder, 1 the first companion. False if that person has no ride.
bool join_rides_of(int person, std::span<const Trip> trips, const StopMap& map,
                   const JourneySettings& settings, std::vector<Journey>& journeys) {
  float travelled_metres = 0;
  const Trip* last = nullptr;
  for (int rider = 0; const Trip& trip : trips) {
    rider = (trip.flags & kCompanion) != 0 ? rider + 1 : 0;
    if (rider != person) continue;
    const Trip* const before = std::exchange(last, &trip);
    const Journey next = journey_of(trip, map);
    const Point from = map.point(next.start.stop), to = map.point(next.end.stop);
    if (before != nullptr && may_change(*before, trip)) {
      Journey& open = journeys.back();
      // A ride whose end is unknown has only its start to go by. A length that is unknown is NaN, and so
      // exceeds no limit.
      const Seconds since = open.end.time != kNoTime ? open.end.time : before->entry_time;
      const float walk = metres(map.point(open.end.stop), from);
      const float whole = travelled_metres + walk + metres(from, to);
      const bool near = std::isnan(walk) ? before->mode == Mode::bus || trip.mode == Mode::bus
                                         : walk <= settings.walk_metres;
      const bool roundabout = whole > settings.max_detour * metres(map.point(open.start.stop), to);
      // Between two gates there is only the walk: the wait comes behind the second.
      const bool gate_to_gate = before->mode == Mode::metro && trip.mode == Mode::metro;
      const Seconds most = gate_to_gate ? settings.gate_seconds : settings.wait_seconds;
      if (next.start.time != kNoTime && next.start.time - since <= most && near && !roundabout) {
        open.end = next.end;
        open.modes |= next.modes;
        ++open.rides;
        travelled_metres = whole;
        continue;
      }
    }
    journeys.push_back(next);
    travelled_metres = metres(from, to);
  }
  return last != nullptr;
}

}  // namespace

void join_rides(std::span<const Trip> trips, const StopMap& map, const JourneySettings& settings,
                std::vector<Journey>& journeys) {
  const auto first = std::ssize(journeys);
  int people = 0;
  while (join_rides_of(people, trips, map, settings, journeys)) ++people;
  if (people < 2) return;
  std::ranges::stable_sort(journeys.begin() + first, journeys.end(), {}, [](const Journey& journey) {
    return journey.start.time != kNoTime ? journey.start.time : journey.end.time;
  });
}

}  // namespace fareflow::bus
