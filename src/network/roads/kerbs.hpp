#pragma once

#include <span>
#include <vector>

#include "network/roads/road_graph.hpp"

namespace fareflow::network {

/// A place on a road, with the direction in which a vehicle passes it.
struct Passing {
  Arc arc = Arc::none;
  float metres = 0;  ///< from the arc's start
};

/// Where a vehicle can halt for a point: each way to pass the nearest place on a connected road.
struct Kerb {
  std::vector<Passing> passings;  ///< empty if no road is near enough
  float metres = 0;               ///< from the point to that place; NaN if there are no connected roads
};

std::vector<Kerb> find_kerbs(const RoadGraph& roads, std::span<const Point> points, double max_metres);

}  // namespace fareflow::network
