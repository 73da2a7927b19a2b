#pragma once

#include <functional>
#include <vector>

#include "engine/progress.hpp"
#include "engine/saved_reading.hpp"

namespace fareflow::store {
class Folder;
}

namespace fareflow::engine {

/// Decides when the work so far is made safe from a kill, and stops the run on a signal. Every call is
/// collective, and throws comm::Stopped once it has saved what it can if a rank had a signal.
class Checkpoints {
 public:
  /// `folder` is the root's alone. `finished` are the stages that an earlier run left valid.
  Checkpoints(RunState& run, store::Folder* folder, SavedReading& reading,
              std::vector<store::StageEntry> finished);

  /// Between shipments. If it is time to save, `mark` must first tell the saved reading how far it has come.
  void while_reading(const std::function<void()>& mark);
  void between_passes(std::vector<store::StageEntry> finished);
  void between_waves();

  /// Waits until the files that were closed are on the disk.
  void sync_files();

 private:
  struct Poll {
    bool due;
    bool stop;
  };

  Poll poll() const;
  void write(bool with_reading);

  RunState& run_;
  store::Folder* folder_;
  SavedReading& reading_;
  std::vector<store::StageEntry> finished_;
  double last_ = now();
};

}  // namespace fareflow::engine
