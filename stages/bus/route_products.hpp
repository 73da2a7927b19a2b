#pragma once

#include <string>
#include <vector>

#include "bus/routes/route.hpp"
#include "stages/bus/commute_file.hpp"
#include "stages/bus/products.hpp"

// What the stages from roads to custom routes hand on. `roads` provides a bus::Roadway.
namespace fareflow::stages {

/// From `roads`: what the numbers in RoadPiece::name stand for.
struct RoadNames {
  std::vector<std::string> sorted;

  std::string_view of(std::int32_t name) const { return name < 0 ? std::string_view{} : sorted[name]; }
};

/// From `route_design`.
struct RoutePlan {
  bus::RouteSettings settings;
  std::vector<bus::Route> routes;
  const CommuteFile* commutes;  ///< to whom they are offered
};

/// From `bus_route_riders`, for each bucket.
using Seats = std::vector<std::pair<bus::Commute, bus::Seat>>;

}  // namespace fareflow::stages
