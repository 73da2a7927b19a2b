#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/hash.hpp"

namespace fareflow {

/// Counts in order of key. A key that is left out has a count of 0.
using SparseCounts = std::vector<std::pair<std::uint64_t, std::int64_t>>;

/// A `sign` of -1 takes `more` away.
void add_counts(SparseCounts& counts, const SparseCounts& more, int sign);

/// Sums positive amounts by key. Unlike a library's hash map, it can be told which key comes soon.
class KeyCounter {
 public:
  void prefetch(std::uint64_t key) const { __builtin_prefetch(&slots_[home(key)], 1); }
  void add(std::uint64_t key, std::int64_t amount) {
    auto& slot = find(key);
    used_ += slot.second == 0 ? 1 : 0;
    slot = {key, slot.second + amount};
    if (used_ > slots_.size() / 8 * 5) grow();
  }
  /// Leaves the counter empty.
  SparseCounts take();

 private:
  static constexpr int kFirstBits = 8;

  std::size_t home(std::uint64_t key) const { return mix(key) >> (64 - bits_); }
  SparseCounts::value_type& find(std::uint64_t key) {
    std::size_t at = home(key);
    // As one test, which nearly always fails at once: whether the slot is free cannot be foreseen.
    while (((slots_[at].first ^ key) & -static_cast<std::uint64_t>(slots_[at].second != 0)) != 0)
      at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }
  void grow();

  int bits_ = kFirstBits;
  std::size_t used_ = 0;
  SparseCounts slots_ = SparseCounts(std::size_t{1} << kFirstBits);  ///< free while the count is 0
};

}  // namespace fareflow
