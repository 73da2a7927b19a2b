#include "engine/verify.hpp"

#include <fmt/format.h>

#include "store/results.hpp"

namespace fareflow::engine {

bool is_intact(RunState& run, store::Manifest manifest) {
  const store::StageEntry stage = manifest.stages.back();
  std::vector<std::int64_t> faults{0};
  try {
    const store::Results results(run.job.output, std::move(manifest));
    const int rank = run.world.rank();
    const int ranks = run.world.size();
    for (const store::TableEntry& table : stage.tables) {
      results.open(table.schema.name)
          ->for_each_batch([](const store::Batch&) {}, kBuckets * rank / ranks,
                           kBuckets * (rank + 1) / ranks);
    }
    if (run.world.is_root()) results.model(stage.name);
  } catch (const std::runtime_error&) {
    faults[0] = 1;
  }
  run.world.sum(faults);
  run.timings.charge("plan", "read");
  if (faults[0] > 0)
    run.progress.say(fmt::format("{} is damaged, or its ids are, and is made again", stage.file));
  return faults[0] == 0;
}

}  // namespace fareflow::engine
