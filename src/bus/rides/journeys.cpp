#include "bus/rides/journeys.hpp"

namespace fareflow::bus {
namespace {

Journey journey_of(const Trip& trip, const StopMap& map) {
  const auto end = [&](Seconds time, Station station, LineStop stop, bool guessed) {
    return JourneyEnd{time, station, stop, guessed ? trip.confidence : 1, guessed};
  };
  // A bus's boarding stop is never a guess, though the tap may not have named it.
  return {
      .start = end(trip.entry_time, trip.entry_station, map.entry_of(trip),
                   trip.mode == Mode::metro && (trip.inferred & kEntryStation) != 0),
      .end = end(trip.exit_time, trip.exit_station, map.exit_of(trip), (trip.inferred & kExitStation) != 0),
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

}  // namespace

void join_rides(std::span<const Trip> trips, const StopMap& map, const JourneySettings& settings,
                std::vector<Journey>& journeys) {
  float travelled_metres = 0;
  for (std::size_t ride = 0; ride < trips.size(); ++ride) {
    const Journey next = journey_of(trips[ride], map);
    const Point from = map.point(next.start.stop), to = map.point(next.end.stop);
    if (ride > 0 && may_change(trips[ride - 1], trips[ride])) {
      Journey& open = journeys.back();
      // A ride whose end is unknown has only its start to go by. A length that is unknown is NaN, and so
      // exceeds no limit.
      const Seconds since = open.end.time != kNoTime ? open.end.time : trips[ride - 1].entry_time;
      const float walk = metres(map.point(open.end.stop), from);
      const float whole = travelled_metres + walk + metres(from, to);
      const bool near = std::isnan(walk) ? trips[ride - 1].mode == Mode::bus || trips[ride].mode == Mode::bus
                                         : walk <= settings.walk_metres;
      const bool roundabout = whole > settings.max_detour * metres(map.point(open.start.stop), to);
      // Between two gates there is only the walk: the wait comes behind the second.
      const bool gate_to_gate = trips[ride - 1].mode == Mode::metro && trips[ride].mode == Mode::metro;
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
}

}  // namespace fareflow::bus
