#pragma once

#include "engine/checkpoints.hpp"

namespace fareflow::engine {

/// Reads every input of the job into the run's buckets, from where `saved` ends, and builds its calendar.
void ingest(RunState& run, SavedReading& saved, Checkpoints& checkpoints);

}  // namespace fareflow::engine
