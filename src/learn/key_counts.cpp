#include "learn/key_counts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "core/hash.hpp"
#include "core/varint.hpp"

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

/// A view of a table whose size is a power of two.
struct Slots {
  explicit Slots(SparseCounts& slots)
      : all(slots.data()), mask(slots.size() - 1), shift(std::countl_zero(mask)) {}

  std::size_t home(std::uint64_t key) const { return (key ^ key >> 29) * kGoldenRatio >> shift; }
  SparseCounts::value_type& find(std::uint64_t key) const {
    std::size_t at = home(key);
    // As one test, which nearly always fails at once: whether the slot is free cannot be foreseen.
    while (((all[at].first ^ key) & -static_cast<std::uint64_t>(all[at].second != 0)) != 0)
      at = (at + 1) & mask;
    return all[at];
  }

  SparseCounts::value_type* all;
  std::size_t mask;
  int shift;
};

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

std::string pack_counts(const SparseCounts& counts) {
  std::string bytes;
  std::array<char, 1 << 12> piece{};
  char* out = write_varint(piece.data(), counts.size());
  for (std::uint64_t before = 0; const auto& [key, count] : counts) {
    out = write_varint(write_varint(out, key - std::exchange(before, key)), count);
    if (out + 2 * kLongestVarint > piece.end()) bytes.append(piece.data(), std::exchange(out, piece.data()));
  }
  return std::move(bytes.append(piece.data(), out));
}

SparseCounts unpack_counts(std::string_view bytes) {
  const char* in = bytes.data();
  SparseCounts counts(read_varint(in));
  for (std::uint64_t before = 0; auto& [key, count] : counts) {
    key = before += read_varint(in);
    count = static_cast<std::int64_t>(read_varint(in));
  }
  return counts;
}

void KeyCounter::flush() {
  add(batch_);
  batch_.clear();
}

void KeyCounter::add(std::span<const Baskets::Entry> entries) {
  for (std::size_t first = 0; first < entries.size(); first += kBatch)
    add_batch(entries.subspan(first, std::min(kBatch, entries.size() - first)));
}

void KeyCounter::add_batch(std::span<const Baskets::Entry> batch) {
  if (used_ + batch.size() > slots_.size() / 8 * 5) {
    // Moving the counts costs as much as making them, so a table grows faster while that wastes little.
    const std::size_t size = slots_.size() < (1 << 20) ? 4 * slots_.size() : 2 * slots_.size();
    const SparseCounts old = std::exchange(slots_, SparseCounts(std::max(size, 2 * kBatch)));
    for (const Slots slots(slots_); const auto& entry : old) {
      if (entry.second != 0) slots.find(entry.first) = entry;
    }
  }
  constexpr std::size_t kAhead = 24;
  const Slots slots(slots_);
  std::size_t fresh = 0;
  for (const Baskets::Entry *next = batch.data(), *end = next + batch.size(); next != end; ++next) {
    if (end - next > std::ptrdiff_t{kAhead}) __builtin_prefetch(slots.all + slots.home(next[kAhead].item), 1);
    const std::uint64_t key = next->item;
    auto& slot = slots.find(key);
    fresh += slot.second == 0 ? 1 : 0;
    slot = {key, slot.second + static_cast<std::int64_t>(next->degree)};
  }
  used_ += fresh;
}

SparseCounts KeyCounter::take() {
  flush();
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
