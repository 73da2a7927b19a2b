#pragma once

#include <vector>

#include "simulate/metro/riders.hpp"

namespace fareflow::simulate {

/// The true route shares of the busiest pairs of stations, and an `observed_routes` survey of most of them.
std::vector<TextFile> route_files(const Population& population, const MetroCity& city, const Rides& rides);

}  // namespace fareflow::simulate
