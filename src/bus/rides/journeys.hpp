#pragma once

#include <span>
#include <vector>

#include "bus/stops/stop_map.hpp"

namespace fareflow::bus {

struct JourneySettings {
  double walk_metres = 1000;
  Seconds wait_seconds = 45 * kMinute;  ///< from one ride's end to the next one's start, with the walk
  Seconds gate_seconds = 15 * kMinute;  ///< the same from one metro station to another
  double max_detour = 1.7;              ///< the way through all changes, over the straight line
};

/// Where a journey starts or ends. Any part may be unknown.
struct JourneyEnd {
  Seconds time = kNoTime;
  Station station = Station::none;
  LineStop stop = LineStop::none;
  float confidence = 1;
  bool inferred = false;  ///< the station was guessed
};

/// Rides joined by changes, from one activity to the next.
struct Journey {
  JourneyEnd start;
  JourneyEnd end;
  std::uint32_t rides = 1;
  std::uint8_t modes = 0;  ///< a bit for each Mode
  bool personal = true;

  Seconds known_time() const { return start.time != kNoTime ? start.time : end.time; }
};

/// Appends one card's journeys. Each trip is in exactly one.
void join_rides(std::span<const Trip> trips, const StopMap& map, const JourneySettings& settings,
                std::vector<Journey>& journeys);

}  // namespace fareflow::bus
