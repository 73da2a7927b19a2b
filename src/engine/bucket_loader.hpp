#pragma once

#include "engine/run_state.hpp"

namespace fareflow::engine {

/// Brings the buckets of one space out of the piles, one at a time and always into the same memory.
class BucketLoader {
 public:
  /// `tally` is given for a space of cells.
  BucketLoader(RunState& run, const std::string& space, Tally* tally);

  /// Null if the bucket is empty.
  Bucket* load(int number);

 private:
  RunState& run_;
  const Space& space_;
  Tally* tally_;
  std::vector<input::Rows> unsorted_;
  std::string cell_bytes_;
  Bucket bucket_;
};

}  // namespace fareflow::engine
