#pragma once

#include "comm/world.hpp"
#include "core/calendar.hpp"
#include "engine/inputs.hpp"
#include "engine/plan.hpp"
#include "engine/progress.hpp"
#include "engine/timings.hpp"
#include "store/piles.hpp"

namespace fareflow::engine {

/// What the parts of the engine share during one run. Stages see it only through their Context.
struct RunState {
  comm::World& world;
  const Job& job;
  const Fingerprints& fingerprints;
  Progress& progress;
  Timings& timings;
  /// The other half of the budget is for the bucket in hand, the waves of tables, and the stages' own needs.
  store::Piles piles{static_cast<std::size_t>(job.memory_per_rank / 2), job.scratch};
  Inputs inputs;
  Calendar calendar = Calendar();
  Products products;
  std::vector<File> unsynced;

  /// Deals out buckets so that a rank's share of a wave comes from some tens of megabytes of text.
  comm::Ownership ownership_for(std::int64_t text_bytes) const {
    // Small waves touch less memory, and large ones spare a long run many small writes.
    const std::int64_t wanted = std::clamp<std::int64_t>(text_bytes / world.size() / 128, 16 << 20, 32 << 20);
    const std::int64_t wave_bytes = std::min(wanted, job.memory_per_rank / 16);
    const std::int64_t per_rank = (kBuckets + world.size() - 1) / world.size();
    const std::int64_t waves =
        std::clamp<std::int64_t>(text_bytes / world.size() / wave_bytes + 1, 1, per_rank);
    return {world.size(), static_cast<int>((per_rank + waves - 1) / waves)};
  }
};

}  // namespace fareflow::engine
