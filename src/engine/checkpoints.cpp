#include "engine/checkpoints.hpp"

#include <algorithm>
#include <utility>

#include "engine/run_state.hpp"
#include "store/folder.hpp"

namespace fareflow::engine {

Checkpoints::Checkpoints(RunState& run, store::Folder* folder, SavedReading& reading,
                         std::vector<store::StageEntry> finished)
    : run_(run), folder_(folder), reading_(reading), finished_(std::move(finished)) {}

Checkpoints::Poll Checkpoints::poll() const {
  std::vector<std::int64_t> votes{now() - last_ >= static_cast<double>(run_.job.checkpoint_seconds),
                                  comm::World::stop_requested()};
  run_.world.sum(votes);
  return {votes[0] > 0, votes[1] > 0};
}

void Checkpoints::while_reading(const std::function<void()>& mark) {
  const auto [due, stop] = poll();
  if (!due && !stop) return;
  mark();
  write(true);
  if (stop) throw comm::Stopped();
}

// The rows read since the last checkpoint took less than its interval, which is not worth their writing
// unless the run is sure to end.
void Checkpoints::between_passes(std::vector<store::StageEntry> finished) {
  finished_ = std::move(finished);
  const auto [due, stop] = poll();
  if (due || stop) write(stop);
  if (stop) throw comm::Stopped();
}

void Checkpoints::between_waves() {
  if (!poll().stop) return;
  write(true);
  throw comm::Stopped();
}

void Checkpoints::sync_files() {
  for (File& file : std::exchange(run_.unsynced, {})) file.sync();
  run_.world.check();
  run_.timings.charge("commit", "write");
}

void Checkpoints::write(bool with_reading) {
  if (with_reading) reading_.save();
  sync_files();
  store::Manifest manifest{run_.job.yaml, finished_};
  std::ranges::copy(reading_.segments(), std::back_inserter(manifest.stages));
  if (folder_ != nullptr) folder_->checkpoint(std::move(manifest));
  run_.world.check();
  run_.timings.charge("commit", "write");
  last_ = now();
}

}  // namespace fareflow::engine
