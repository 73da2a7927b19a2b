#pragma once

#include <string>

namespace fareflow::output {

struct CompareOptions {
  std::string before;
  std::string after;
  int top = 10;  ///< how many of the largest changes to show
};

/// What changed between two runs, as text for a planner. It names no person.
std::string compare(const CompareOptions& options);

}  // namespace fareflow::output
