#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bus/stops/stop_map.hpp"

namespace fareflow::bus {

/// Boardings of one line in one period.
struct RideCount {
  LineStop from;  ///< `none` if the stop is unknown
  LineStop to;    ///< `none` if there is not even a guess
  int period;
  std::int64_t traced;   ///< with a recorded or likely end
  std::int64_t guessed;  ///< the others
};

struct ExpandedFlow {
  LineStop from;
  LineStop to;
  std::int64_t traced = 0;
  double trips = 0;
};

/// A line's flows, which add up to all its boardings unless none of them has an end.
struct Expansion {
  std::vector<ExpandedFlow> flows;
  /// By period and stop of the line: the riders on board as the bus leaves.
  std::vector<std::vector<double>> loads;
};

/// Rides without a likely end follow the traced rides from their stop, so that weak guesses do not pile up at
/// one popular stop. Where none is traced they keep their guesses. Boardings that are still left over scale
/// the whole line. `counts` are sorted by `from` and `to`, with `none` first.
Expansion expand_rides(std::span<const RideCount> counts, StopRange line, int periods);

}  // namespace fareflow::bus
