#pragma once

#include <cstdint>
#include <vector>

#include "core/records.hpp"
#include "engine/bucket.hpp"

// What the stages over cards and counts hand on.
namespace fareflow::stages {

/// From `trips`, for each bucket of cards. They reach past the job's period.
using Trips = engine::ByPerson<Trip>;

/// A row of `od`.
struct Flow {
  Mode mode;
  Day day;
  Station origin;
  Station destination;
  std::int64_t observed;
  std::int64_t inferred;
};

/// From `od`: its days, with those that an update takes over.
struct OdDays {
  DayRange days;
};

/// From `od`, for each bucket of its cells.
using Flows = std::vector<Flow>;

}  // namespace fareflow::stages
