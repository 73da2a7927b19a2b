#pragma once

#include "engine/checkpoints.hpp"

namespace fareflow::engine {

/// Runs the plan's steps in as few passes over the buckets as their needs allow, and returns the entries of
/// all stages that the new manifest is to hold.
std::vector<store::StageEntry> run_steps(RunState& run, Plan& plan, Checkpoints& checkpoints);

}  // namespace fareflow::engine
