#pragma once

#include <vector>

#include "bus/commuters/commuter.hpp"
#include "bus/rides/alighting.hpp"
#include "bus/rides/journeys.hpp"
#include "engine/shapes.hpp"

// What the stages from bus stops to commuters hand on. `stop_groups` provides a bus::StopMap and a
// bus::StopFinder, and `vehicle_calls` the bus::VehicleCalls.
namespace fareflow::stages {

/// From `alighting`.
struct TracingPlan {
  bus::AlightingModel model;
  bus::AlightingSettings settings;
};

/// From `journeys`, for each bucket of cards. If there are no bus stops, that stage provides a bus::StopMap
/// of the metro's stations.
using Journeys = engine::ByPerson<bus::Journey>;

/// From `commuters`, for each bucket: one for each card.
using Commutes = std::vector<bus::Commute>;

/// From `commuters`.
struct CommuteSearch {
  bus::WorkingDays days;
  bus::CommuterSettings settings;
};

/// To the nearest hundredth or the like, so that tables show no noise.
inline double rounded_to(double value, double steps_in_one) {
  return std::round(value * steps_in_one) / steps_in_one;
}

}  // namespace fareflow::stages
