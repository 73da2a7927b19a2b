#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/time.hpp"
#include "learn/matrix.hpp"
#include "metro/days/settings.hpp"

namespace fareflow::metro {

/// Passengers of a line or of the network, a row per day.
struct DayCounts {
  std::vector<Day> days;  ///< rising; any may be missing
  Matrix boardings;       ///< a column per station
  Matrix alightings;
  Matrix hours;  ///< boardings by hour of the day; may be empty

  double trips(std::size_t row) const;
};

/// The days that have enough trips to be compared, as points.
struct DaySamples {
  std::vector<std::size_t> rows;  ///< of the counts
  std::vector<Day> days;
  std::vector<double> trips;
  Matrix features;
};

/// The square roots of the stations' and the hours' shares of each day, less their drift. The root gives
/// every share the same counting noise, so that busy stations do not drown the others.
DaySamples sample_days(const DayCounts& counts, const DayTypeSettings& settings);

/// The `count` of `candidates` whose dates lie nearest to `day`. Candidates are rising places in `days`.
std::span<const std::size_t> nearest_days(std::span<const Day> days, std::span<const std::size_t> candidates,
                                          Day day, std::size_t count);

}  // namespace fareflow::metro
