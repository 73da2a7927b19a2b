#pragma once

#include <vector>

#include "engine/bucket.hpp"
#include "rail/rings.hpp"

// What the railway's stages hand on.
namespace fareflow::stages {

/// From `railway`, which also provides the rail::Context.
struct Cities {
  std::vector<City> of_station;
};

/// From `tickets`, for each bucket.
struct Histories {
  engine::ByPerson<Ticket> tickets;
  std::vector<rail::Passenger> passengers;
};

/// From `residence` and from `rings`, for each bucket. They reach past the job's period.
using Residences = engine::ByPerson<rail::Residence>;
using Rings = engine::ByPerson<rail::Ring>;

}  // namespace fareflow::stages
