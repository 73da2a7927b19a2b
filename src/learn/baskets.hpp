#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fareflow {

/// Below 2^56.
using Item = std::uint64_t;
/// Rising.
using Itemset = std::vector<Item>;

/// How far an item is in a basket, in hundredths. Whole numbers keep sums exact in any order.
using Degree = std::uint8_t;
inline constexpr Degree kFullDegree = 100;

/// A batch of fuzzy sets, with fewer than 2^32 items in all. A basket holds an itemset to the least degree of
/// its items.
class Baskets {
 public:
  struct Entry {
    Item item : 56;
    Item degree : 8;
  };

  /// Adds to the open basket, in any order. An item added twice keeps its higher degree.
  void add(Item item, Degree degree = kFullDegree) {
    if (degree > 0) entries_.push_back({item, degree});
  }
  /// Ends the open basket, unless it is empty.
  void close();
  /// Keeps the memory.
  void clear();
  void reserve(std::size_t items);
  bool has_room_for(const Baskets& more) const {
    return entries_.size() + more.entries_.size() <= entries_.capacity();
  }
  /// Neither may have an open basket.
  void append(const Baskets& more);

  std::size_t size() const { return starts_.size() - 1; }
  std::size_t bytes() const { return entries_.size() * sizeof(Entry) + starts_.size() * sizeof(starts_[0]); }
  /// The entries of the baskets from `first` up to `end`.
  std::span<const Entry> entries(std::size_t first, std::size_t end) const {
    return {entries_.data() + starts_[first], entries_.data() + starts_[end]};
  }
  /// In order of item.
  std::span<const Entry> operator[](std::size_t basket) const { return entries(basket, basket + 1); }

 private:
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace fareflow
