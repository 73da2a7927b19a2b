#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "learn/baskets.hpp"

namespace fareflow {

/// Counts in order of key. A key that is left out has a count of 0.
using SparseCounts = std::vector<std::pair<std::uint64_t, std::int64_t>>;

/// A `sign` of -1 takes `more` away.
void add_counts(SparseCounts& counts, const SparseCounts& more, int sign);

/// In about a quarter of their size, to send or store.
std::string pack_counts(const SparseCounts& counts);
SparseCounts unpack_counts(std::string_view bytes);

/// Sums small positive amounts by key. A library's hash map would wait for memory at each of a million keys;
/// this one takes them in batches, and so knows which come next.
class KeyCounter {
 public:
  /// `key` is below 2^56.
  void add(std::uint64_t key, std::uint8_t amount) {
    batch_.push_back({key, amount});
    if (batch_.size() == kBatch) flush();
  }
  /// Each item's degree.
  void add(std::span<const Baskets::Entry> entries);
  /// Leaves the counter empty.
  SparseCounts take();

 private:
  static constexpr std::size_t kBatch = 1 << 13;

  void flush();
  void add_batch(std::span<const Baskets::Entry> batch);

  std::vector<Baskets::Entry> batch_;
  SparseCounts slots_;  ///< an open hash table, free where the count is 0
  std::size_t used_ = 0;
};

}  // namespace fareflow
