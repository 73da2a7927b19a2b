#pragma once

#include <string>

#include "engine/run.hpp"

namespace fareflow::cli {

/// How a sample of each input is understood, and what would run. It writes nothing, and throws what a run
/// would.
std::string check_job(const engine::RunOptions& options);

}  // namespace fareflow::cli
