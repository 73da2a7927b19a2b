#pragma once

#include <string>

#include "comm/world.hpp"

namespace fareflow::cli {

/// Simulates each kind of input below `folder`, runs it, and says where the reports are.
void demo(comm::World& world, const std::string& folder);

}  // namespace fareflow::cli
