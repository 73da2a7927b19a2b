#pragma once

#include <string>

namespace fareflow::cli {

/// docs/reference.md: the inputs, stages, settings and tables, from their declarations.
std::string reference();

}  // namespace fareflow::cli
