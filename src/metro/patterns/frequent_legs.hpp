#pragma once

#include <cstdint>
#include <vector>

#include "learn/apriori.hpp"
#include "metro/days/line_legs.hpp"

namespace fareflow::metro {

struct FrequentLegSettings {
  double min_support = 0.01;
  double min_trips = 10;
};

/// A ride that many take on one line, in one direction and period.
struct FrequentLeg {
  const LineLeg* leg;
  int period;
  double trips;
  double support;     ///< of the line's trips in that direction and period
  double confidence;  ///< of those of them that board there
};

/// By service and period, the commonest first. `trips` are the degrees of each TripItem.
std::vector<FrequentLeg> frequent_legs(const LineLegs& legs, int periods, const SparseCounts& trips,
                                       const FrequentLegSettings& settings);

}  // namespace fareflow::metro
