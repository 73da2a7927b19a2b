#pragma once

#include <string>
#include <vector>

#include "engine/stage.hpp"

namespace fareflow::comm {
class World;
}

namespace fareflow::engine {

struct RunOptions {
  std::string job;
  std::vector<std::string> only;
  std::vector<std::string> overrides;
};

/// Runs a job to its commit. Collective; call it within World::agree().
void run_job(comm::World& world, Stages stages, const RunOptions& options);

}  // namespace fareflow::engine
