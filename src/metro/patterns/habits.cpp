#include "metro/patterns/habits.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/hash.hpp"
#include "core/varint.hpp"

namespace fareflow::metro {

void HabitCounts::start(std::string_view bytes, std::span<const Station> codes) {
  counts_.clear();
  const char* in = bytes.data();
  days_ = bytes.empty() ? 0 : static_cast<std::int64_t>(read_varint(in));
  for (std::uint64_t origin = 0; in != bytes.data() + bytes.size();) {
    origin += read_varint(in);
    const TripItem trip{codes[origin], codes[read_varint(in)], static_cast<int>(read_varint(in))};
    counts_.push_back({trip.code(), static_cast<std::int64_t>(read_varint(in))});
  }
}

std::string_view HabitCounts::packed() {
  if (days_ == 0) return {};
  bytes_.resize(std::max(bytes_.size(), (4 * counts_.size() + 1) * kLongestVarint));
  char* out = write_varint(bytes_.data(), days_);
  std::size_t before = 0;
  for (const auto& [item, degrees] : counts_) {
    const auto [origin, destination, period] = TripItem::of(item);
    out = write_varint(out, index(origin) - std::exchange(before, index(origin)));
    out = write_varint(write_varint(write_varint(out, index(destination)), period), degrees);
  }
  return {bytes_.data(), out};
}

void HabitCounts::add(const Baskets& baskets, std::size_t first, std::size_t end, int sign) {
  if (first == end) return;
  days_ += sign * static_cast<std::int64_t>(end - first);

  // Most entries repeat a few items, so they are summed before they are sorted.
  const auto entries = baskets.entries(first, end);
  const int bits = std::bit_width(2 * entries.size());
  slots_.assign(std::size_t{1} << bits, 0);
  fresh_.clear();
  for (const Baskets::Entry entry : entries) {
    std::size_t slot = entry.item * kGoldenRatio >> (64 - bits);
    while (slots_[slot] != 0 && fresh_[slots_[slot] - 1].item != entry.item)
      slot = (slot + 1) & (slots_.size() - 1);
    if (slots_[slot] == 0) {
      fresh_.push_back({entry.item, 0});
      slots_[slot] = fresh_.size();
    }
    fresh_[slots_[slot] - 1].degrees += sign * static_cast<std::int64_t>(entry.degree);
  }
  std::ranges::sort(fresh_, {}, &Count::item);

  merged_.clear();
  auto old = counts_.begin();
  for (Count count : fresh_) {
    while (old != counts_.end() && old->item < count.item) merged_.push_back(*old++);
    if (old != counts_.end() && old->item == count.item) count.degrees += old++->degrees;
    if (count.degrees != 0) merged_.push_back(count);
  }
  merged_.insert(merged_.end(), old, counts_.end());
  counts_.swap(merged_);
}

std::span<const Habit> HabitCounts::habits(const HabitSettings& settings) {
  habits_.clear();
  const auto all_days = static_cast<double>(days_);
  const double least = std::max(settings.min_days, settings.min_share * all_days) * kFullDegree - 1e-6;
  for (const auto& [item, degrees] : counts_) {
    if (static_cast<double>(degrees) < least) continue;
    const double days = static_cast<double>(degrees) / kFullDegree;
    habits_.push_back({TripItem::of(item), days, days / all_days});
  }
  return habits_;
}

}  // namespace fareflow::metro
