#pragma once

#include <vector>

#include "engine/settings.hpp"
#include "metro/trips/devices.hpp"
#include "metro/trips/pairing.hpp"
#include "metro/trips/repair.hpp"
#include "stages/metro/products.hpp"

// What the stages on the way from taps to trips hand on. Their settings all lie in the section `trips`.
namespace fareflow::stages {

/// From `devices`, by device code.
using DevicePlaces = std::vector<metro::DevicePlace>;

/// From `pairing`, for each bucket: the trips as they were recorded.
struct PairedTrips : Trips {};

/// From `repair`.
struct RepairPlan {
  metro::FillModel model;
  metro::RepairSettings settings;
  bool slice = false;       ///< most taps are lone
  std::string earlier_fit;  ///< see RepairSource::earlier_fit()
};

inline engine::Setting max_taps_setting(int& field) {
  return engine::setting(
      "trips.max_taps_per_day", field,
      "An id with more taps within 24 hours, or half as many trips, is shared by many people.",
      engine::kFromOne);
}

}  // namespace fareflow::stages
