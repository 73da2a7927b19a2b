#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "network/route_finder.hpp"

namespace fareflow::metro {

/// How full each section's trains are if everybody takes the cheapest route, over the mean that riders
/// meet. So a sample of the riders gives the same as all do. Empty if nobody rides.
/// `trips` has a row for each of the graph's stations, and a column for each.
std::vector<double> estimate_crowding(const network::MetroGraph& graph, std::span<const std::int64_t> trips);

}  // namespace fareflow::metro
