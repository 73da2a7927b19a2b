#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "comm/world.hpp"
#include "core/buckets.hpp"

namespace fareflow::comm {

/// Which rank holds which bucket. The buckets are dealt out in runs; a wave is one run for each rank.
/// Tables are written wave by wave and rank by rank, and so lie in bucket order for any run and any ranks.
struct Ownership {
  int ranks = 1;
  int run = kBuckets;

  int waves() const { return (kBuckets + run * ranks - 1) / (run * ranks); }
  int first(int wave, int rank) const { return std::min((wave * ranks + rank) * run, kBuckets); }
  int end(int wave, int rank) const { return first(wave, rank + 1); }
};

using Deliver = std::function<void(int bucket, std::string_view bytes)>;

/// Sends bytes to the ranks that hold their buckets. Call reserve() for each record, then lay_out(), then
/// take() for each record, then send(): so each record is written once, straight into the message.
class Exchange {
 public:
  /// A writer may spill this many bytes past what it took, if it fills each bucket from first to last.
  static constexpr std::size_t kSlack = 8;

  /// No rank sends or receives more than `round_bytes` in one round (or a byte per rank, if that is more).
  Exchange(World& world, Ownership ownership, std::size_t round_bytes);

  void reserve(int bucket, std::size_t bytes) { sizes_[bucket] += bytes; }
  void lay_out();
  char* take(int bucket, std::size_t bytes) {
    cursors_[bucket] += bytes;
    return outgoing_.data() + cursors_[bucket] - bytes;
  }
  /// Says that take() will soon be called: the buckets' places are too many to stay in the cache.
  void prefetch(int bucket) const { __builtin_prefetch(outgoing_.data() + cursors_[bucket] + 48, 1); }
  /// Collective. `deliver` gets whole records, in an order that depends on the ranks.
  void send(const Deliver& deliver);

 private:
  void send_in_rounds(const Deliver& deliver);

  World& world_;
  Ownership ownership_;
  std::size_t round_bytes_;
  std::vector<std::size_t> sizes_;
  std::vector<std::size_t> cursors_;
  std::vector<std::size_t> starts_;  ///< of each rank's message in outgoing_, and the end of the last
  std::string outgoing_;
  std::string incoming_;
};

}  // namespace fareflow::comm
