#pragma once

#include <string>

#include "comm/world.hpp"
#include "simulate/simulation.hpp"

namespace fareflow::cli {

struct GenerateOptions {
  std::string kind;  ///< rail, metro or bus
  std::string folder;
  simulate::Options simulation;
};

/// Writes simulated input, its truth and a job file. The bytes do not depend on the number of ranks.
void generate(comm::World& world, const GenerateOptions& options);

}  // namespace fareflow::cli
