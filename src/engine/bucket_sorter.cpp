#include "engine/bucket_sorter.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/buckets.hpp"
#include "core/bytes.hpp"

namespace fareflow::engine {
namespace {

/// Stable, and quickest if the keys are nearly in order.
template <class Precedes>
void sort_keys(std::span<RowKey> keys, Precedes precedes) {
  std::size_t moves_left = 2 * keys.size() + 32;
  for (auto next = keys.begin() + 1; next < keys.end(); ++next) {
    if (!precedes(*next, next[-1])) continue;
    const RowKey key = *next;
    auto place = next;
    for (; moves_left > 0 && place > keys.begin() && precedes(key, place[-1]); --place, --moves_left)
      *place = place[-1];
    *place = key;
    if (moves_left == 0) return std::stable_sort(keys.begin(), keys.end(), precedes);
  }
}

/// One id's rows may be more than the memory holds. Then many at a time are fetched in the order in which
/// they lie.
void order_for_fetching(std::span<RowMove> moves) {
  constexpr std::size_t kMany = 1 << 18;
  for (std::size_t first = 0; moves.size() > kMany && first < moves.size(); first += kMany)
    std::ranges::sort(moves.subspan(first, std::min(kMany, moves.size() - first)), {}, &RowMove::row);
}

}  // namespace

BucketSorter::BucketSorter(const input::Dictionary::Codes& codes, std::span<BucketRows> inputs,
                           People& people)
    : codes_(codes), inputs_(inputs), people_(people), packed_(inputs.size()) {}

void BucketSorter::sort() {
  listed_.clear();
  for (std::size_t input = 0; input < inputs_.size(); ++input)
    list_rows(inputs_[input], static_cast<int>(input), listed_);
  keys_.resize(listed_.size());
  sort_by_hash(listed_, keys_, kBucketBits);
  next_key_ = 0;
  people_.ids_.clear();
  people_.before_ = 0;
}

// A counting sort by the hash's next bits, which leaves most people alone in their cells. A large bucket is
// first cut into parts that fit the cache.
void BucketSorter::sort_by_hash(std::span<RowKey> from, std::span<RowKey> to, int known_bits) {
  constexpr int kMostBits = 13;
  const int wanted = std::max<int>(std::bit_width(from.size()), 1);
  const bool in_parts = wanted > kMostBits + 1 && known_bits == kBucketBits;
  const int bits = in_parts ? wanted - kMostBits : std::min(wanted, kMostBits);
  const auto cell_of = [=](const RowKey& key) { return key.hash << known_bits >> (64 - bits); };

  std::vector<std::uint32_t> ends((std::size_t{1} << bits) + 1);
  for (const RowKey& key : from) ++ends[cell_of(key) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (const RowKey& key : from) to[ends[cell_of(key)]++] = key;
  for (std::size_t first = 0; first < to.size();) {
    const auto cell = to.subspan(first, ends[cell_of(to[first])] - first);
    if (in_parts) {
      sort_by_hash(cell, from.first(cell.size()), known_bits + bits);
      std::ranges::copy(from.first(cell.size()), cell.begin());
    } else {
      sort_keys(cell, [](const RowKey& a, const RowKey& b) { return a.hash < b.hash; });
    }
    first += cell.size();
  }
}

std::size_t BucketSorter::end_of_person(std::size_t first) {
  constexpr std::size_t kAhead = 16;
  const std::uint64_t hash = keys_[first].hash;
  const std::string_view id = keys_[first].id();
  std::size_t end = first + 1;
  bool strangers = false;
  for (; end < keys_.size() && keys_[end].hash == hash; ++end) {
    if (end + kAhead < keys_.size()) __builtin_prefetch(keys_[end + kAhead].row);
    strangers |= !same_bytes(keys_[end].id(), id);
  }
  if (!strangers) return end;
  // Among a billion ids, some share a hash.
  const auto alike = std::span(keys_).subspan(first, end - first);
  std::ranges::stable_sort(alike, {}, &RowKey::id);
  return first + std::ranges::count(alike, alike[0].id(), &RowKey::id);
}

bool BucketSorter::next_slice(std::size_t rows) {
  people_.before_ += people_.size();
  people_.ids_.clear();
  people_.hashes_.clear();
  ties_.clear();
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    packed_[input].clear();
    inputs_[input].starts.assign(1, 0);
  }
  const std::size_t left = keys_.size() - next_key_;
  const std::size_t stop = next_key_ + (left / 3 * 2 <= rows ? left : rows);
  while (next_key_ < stop) {
    const std::size_t first = next_key_;
    next_key_ = end_of_person(first);
    // Exports mostly run in order of time, and so nearly does a person's part of them.
    sort_keys(std::span(keys_).subspan(first, next_key_ - first), [](const RowKey& a, const RowKey& b) {
      return a.input != b.input ? a.input < b.input : a.lead < b.lead;
    });
    if (keys_[first].id_size > 0) {
      people_.ids_.push_back(keys_[first].id());
      people_.hashes_.push_back(keys_[first].hash);
    }
    for (std::size_t k = first; k < next_key_; ++k) {
      const RowKey& key = keys_[k];
      std::vector<RowMove>& packed = packed_[key.input];
      packed.push_back({key.row, packed.size()});
      if (k == first || key.lead != keys_[k - 1].lead || key.input != keys_[k - 1].input) continue;
      if (ties_.empty() || ties_.back().input != key.input || ties_.back().end + 1 != packed.size())
        ties_.push_back({key.input, packed.size() - 2});
      ties_.back().end = packed.size();
    }
    for (std::size_t input = 0; input < inputs_.size(); ++input)
      inputs_[input].starts.push_back(packed_[input].size());
  }
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    order_for_fetching(packed_[input]);
    unpack_rows(packed_[input], codes_, inputs_[input]);
  }
  for (const Tie& tie : ties_) break_ties(inputs_[tie.input], tie.first, tie.end);
  return left > 0;
}

void BucketSorter::break_ties(BucketRows& rows, std::size_t first, std::size_t end) {
  order_.resize(end - first);
  std::iota(order_.begin(), order_.end(), first);
  std::ranges::sort(order_, [&](std::size_t a, std::size_t b) { return rows.compare(a, b) < 0; });
  for (std::vector<Value>& values : rows.values) {
    if (values.empty()) continue;
    column_.clear();
    for (const std::size_t row : order_) column_.push_back(values[row]);
    std::ranges::copy(column_, values.data() + first);
  }
}

}  // namespace fareflow::engine
