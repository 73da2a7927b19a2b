#pragma once

#include <functional>
#include <optional>

#include "engine/bucket_sorter.hpp"
#include "engine/run_state.hpp"

namespace fareflow::engine {

/// Brings the buckets of one space out of the piles, one at a time and always into the same memory.
class BucketLoader {
 public:
  /// `tally` is given for a space of cells.
  BucketLoader(RunState& run, const std::string& space, Tally* tally);

  /// Calls `visit` for each slice of the bucket, and so not at all if it is empty.
  void load(int number, const std::function<void(Bucket&)>& visit);

 private:
  RunState& run_;
  const Space& space_;
  Tally* tally_;
  std::string cell_bytes_;
  Bucket bucket_;
  std::optional<BucketSorter> sorter_;
};

}  // namespace fareflow::engine
