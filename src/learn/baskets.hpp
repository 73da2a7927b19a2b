#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fareflow {

using Item = std::uint64_t;
/// Rising.
using Itemset = std::vector<Item>;

/// How far an item is in a basket, in hundredths. Whole numbers keep sums exact in any order.
using Degree = std::uint8_t;
inline constexpr Degree kFullDegree = 100;

/// Fuzzy sets of items. A basket holds an itemset to the least degree of its items.
class Baskets {
 public:
  struct Entry {
    Item item;
    Degree degree;
  };

  /// Adds to the open basket, in any order. An item added twice keeps its higher degree.
  void add(Item item, Degree degree = kFullDegree) {
    if (degree > 0) entries_.push_back({item, degree});
  }
  /// Ends the open basket, unless it is empty.
  void close();
  /// Keeps the memory.
  void clear();

  std::size_t size() const { return starts_.size() - 1; }
  /// In order of item.
  std::span<const Entry> operator[](std::size_t basket) const {
    return {entries_.data() + starts_[basket], entries_.data() + starts_[basket + 1]};
  }

 private:
  std::vector<Entry> entries_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace fareflow
