#include "engine/tally.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "comm/exchange.hpp"
#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/varint.hpp"

namespace fareflow::engine {
namespace {

/// A bucket with at most this many keys is added up in an array; a wider one is sorted.
constexpr int kDenseBits = 18;

std::size_t count_bytes(std::uint64_t count) { return count < 128 ? 1 : varint_size(count); }

}  // namespace

std::array<std::int32_t, TallyShape::kMostAxes> Cells::place(std::size_t cell) const {
  std::array<std::int32_t, TallyShape::kMostAxes> place{};
  std::uint64_t rest = places_[cell];
  for (std::size_t axis = shape_->axes.size() - 1; axis > 0; --axis) {
    const auto length = static_cast<std::uint64_t>(shape_->axes[axis]);
    place[axis] = static_cast<std::int32_t>(rest % length);
    rest /= length;
  }
  place[0] = static_cast<std::int32_t>(rest);
  return place;
}

Tally::Tally(TallyShape shape)
    : shape_(std::move(shape)), measure_bits_(std::bit_width(static_cast<unsigned>(shape_.measures - 1))) {
  std::int64_t keys = std::int64_t{1} << measure_bits_;
  for (const std::int64_t length : shape_.axes) {
    if (__builtin_mul_overflow(keys, std::max<std::int64_t>(length, 1), &keys)) {
      throw InputError(
          "a table of counts would have more than 2^63 cells: set a `period`, or check the stations' column");
    }
  }
  bucket_shift_ =
      std::max<int>(std::bit_width(static_cast<std::uint64_t>(keys - 1)) - kBucketBits, measure_bits_);
  if (!shape_.by_first_axis || shape_.axes.front() == 0) return;
  keys_per_place_ = keys / shape_.axes.front();
  bucket_shift_ = std::bit_width(first_key(1));  // no bucket has more keys than the first
}

std::int64_t Tally::first_place(int bucket) const {
  return shape_.by_first_axis ? (bucket * shape_.axes.front() + kBuckets - 1) / kBuckets : 0;
}

std::uint64_t Tally::first_key(int bucket) const {
  return shape_.by_first_axis ? first_place(bucket) * keys_per_place_
                              : static_cast<std::uint64_t>(bucket) << bucket_shift_;
}

int Tally::bucket_of_key(std::uint64_t key) const {
  return static_cast<int>(shape_.by_first_axis ? key / keys_per_place_ * kBuckets / shape_.axes.front()
                                               : key >> bucket_shift_);
}

void Tally::refuse_place() { throw std::out_of_range("a count lies outside its tally"); }

// A key travels in as many bytes as its bucket's keys need, and a count, which mostly is 1, as a varint.
void Tally::pack(comm::Exchange& exchange) {
  std::array<std::uint64_t, kBuckets> first_keys;
  for (int bucket = 0; bucket < kBuckets; ++bucket) first_keys[bucket] = first_key(bucket);
  const std::size_t key_bytes = (bucket_shift_ + 7) / 8;
  std::vector<std::uint16_t> buckets(pending_.size());
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    buckets[i] = bucket_of_key(pending_[i].key);
    exchange.reserve(buckets[i], key_bytes + count_bytes(pending_[i].count));
  }
  exchange.lay_out();
  constexpr std::size_t kAhead = 12;
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    if (i + kAhead < buckets.size()) exchange.prefetch(buckets[i + kAhead]);
    const auto [key, count] = pending_[i];
    char* out = exchange.take(buckets[i], key_bytes + count_bytes(count));
    store_word(out, key - first_keys[buckets[i]]);
    write_varint(out + key_bytes, count);
  }
  pending_.clear();
}

void Tally::append(std::uint64_t key, std::int64_t count) {
  if (cells_.places_.empty() || cells_.places_.back() != key >> measure_bits_) {
    cells_.places_.push_back(key >> measure_bits_);
    for (int measure = 0; measure < shape_.measures; ++measure) cells_.counts_.push_back(0);
  }
  cells_.counts_[cells_.counts_.size() - shape_.measures + (key & ((1U << measure_bits_) - 1))] += count;
}

const Cells& Tally::unpack(int bucket, std::string_view bytes) {
  cells_.shape_ = &shape_;
  cells_.places_.clear();
  cells_.counts_.clear();
  cells_.first_axis_ = {first_place(bucket), first_place(bucket + 1)};
  const std::uint64_t first = first_key(bucket);
  const auto for_each_count = [&](auto visit) {
    for (const char* in = bytes.data(); in < bytes.data() + bytes.size();) {
      std::uint64_t key = 0;
      for (int shift = 0; shift < bucket_shift_; shift += 8)
        key |= std::uint64_t{load_word<std::uint8_t>(in++)} << shift;
      visit(key, static_cast<std::int64_t>(read_varint(in)));
    }
  };

  if (bucket_shift_ > kDenseBits) {
    received_.clear();
    for_each_count([&](std::uint64_t key, std::int64_t count) { received_.push_back({key, count}); });
    std::ranges::sort(received_, {}, &Count::key);
    for (const Count& entry : received_) append(first + entry.key, entry.count);
    return cells_;
  }
  dense_.resize(std::size_t{1} << bucket_shift_);
  touched_.resize(dense_.size() / 64 + 1);
  for_each_count([&](std::uint64_t key, std::int64_t count) {
    dense_[key] += count;
    touched_[key / 64] |= std::uint64_t{1} << key % 64;
  });
  for (std::size_t word = 0; word < touched_.size(); ++word) {
    for (std::uint64_t bits = std::exchange(touched_[word], 0); bits != 0; bits &= bits - 1) {
      const std::size_t key = 64 * word + std::countr_zero(bits);
      append(first + key, std::exchange(dense_[key], 0));
    }
  }
  return cells_;
}

}  // namespace fareflow::engine
