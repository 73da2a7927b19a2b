#include "learn/key_counts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace fareflow {
namespace {

/// A radix sort that passes over the bits in which no two keys differ: packed codes have many.
void sort_by_key(SparseCounts& counts, SparseCounts& spare) {
  constexpr std::uint64_t kBins = 1 << 11;
  std::uint64_t differing = 0;
  for (const auto& entry : counts) differing |= entry.first ^ counts[0].first;
  spare.resize(counts.size());
  while (differing != 0) {
    const int shift = std::countr_zero(differing);
    differing &= ~((kBins - 1) << shift);
    std::array<std::size_t, kBins + 1> starts{};
    for (const auto& entry : counts) ++starts[(entry.first >> shift) % kBins + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const auto& entry : counts) spare[starts[(entry.first >> shift) % kBins]++] = entry;
    counts.swap(spare);
  }
}

}  // namespace

void add_counts(SparseCounts& counts, const SparseCounts& more, int sign) {
  if (more.empty()) return;
  SparseCounts sums;
  sums.reserve(counts.size() + more.size());
  auto own = counts.begin();
  for (const auto& [key, count] : more) {
    while (own != counts.end() && own->first < key) sums.push_back(*own++);
    const std::int64_t sum = sign * count + (own != counts.end() && own->first == key ? own++->second : 0);
    if (sum != 0) sums.emplace_back(key, sum);
  }
  sums.insert(sums.end(), own, counts.end());
  counts = std::move(sums);
}

void KeyCounter::grow() {
  const SparseCounts old = std::exchange(slots_, SparseCounts(std::size_t{1} << ++bits_));
  for (const auto& entry : old) {
    if (entry.second != 0) find(entry.first) = entry;
  }
}

SparseCounts KeyCounter::take() {
  SparseCounts counts(used_ + 1);
  std::size_t size = 0;
  for (const auto& entry : slots_) {
    counts[size] = entry;
    size += entry.second != 0 ? 1 : 0;
  }
  counts.pop_back();
  sort_by_key(counts, slots_);
  *this = {};
  return counts;
}

}  // namespace fareflow
