#pragma once

#include "engine/run_state.hpp"

namespace fareflow::engine {

/// Collective. Reads the whole file of the manifest's last stage, and says if a checksum differs. The other
/// stages are there for the ids.
bool is_intact(RunState& run, store::Manifest manifest);

}  // namespace fareflow::engine
