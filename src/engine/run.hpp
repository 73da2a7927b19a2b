#pragma once

#include <functional>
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
  /// Called on one rank with the results folder, while the run still holds it.
  std::function<void(const std::string&)> after_commit = [](const std::string& /*results*/) {};
};

/// Runs a job to its commit. Collective; call it within World::agree().
void run_job(comm::World& world, Stages stages, const RunOptions& options);

}  // namespace fareflow::engine
