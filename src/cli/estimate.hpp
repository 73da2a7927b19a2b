#pragma once

#include <string>

#include "engine/plan.hpp"
#include "input/rows.hpp"

namespace fareflow::cli {

/// What a run of the plan would take, roughly: ranks, time, memory, scratch space and the results' size.
/// `samples` are some rows of each input. Empty if the plan has nothing to do.
std::string estimate_run(const engine::Job& job, const engine::Plan& plan,
                         const std::vector<const input::Rows*>& samples);

}  // namespace fareflow::cli
