#pragma once

#include <span>
#include <vector>

#include "network/build.hpp"

namespace fareflow::network {

/// The middle of the values that are numbers, or `otherwise` if none is.
double median_or(std::vector<double> values, double otherwise);

/// Gives every section a length, a run time and a headway, and a capacity where its line has any.
/// Lengths come from `positions`, run times from lengths at the speed that the other sections show.
void estimate_missing(std::span<Section> sections, std::span<const Position> positions,
                      const GraphSettings& settings);

}  // namespace fareflow::network
