#include "learn/baskets.hpp"

#include <algorithm>

namespace fareflow {

void Baskets::close() {
  const std::span<Entry> open = std::span(entries_).subspan(starts_.back());
  if (open.empty()) return;
  const auto item = [](const Entry& entry) { return entry.item; };
  if (std::ranges::adjacent_find(open, std::greater_equal(), item) != open.end()) {
    std::ranges::sort(open, [](const Entry& a, const Entry& b) {
      return a.item != b.item ? a.item < b.item : a.degree > b.degree;
    });
    entries_.resize(entries_.size() - std::ranges::unique(open, {}, item).size());
  }
  starts_.push_back(entries_.size());
}

void Baskets::clear() {
  entries_.clear();
  starts_.resize(1);
}

void Baskets::reserve(std::size_t items) {
  entries_.reserve(items);
  starts_.reserve(items + 1);
}

void Baskets::append(const Baskets& more) {
  const std::size_t first = starts_.size();
  starts_.insert(starts_.end(), more.starts_.begin() + 1, more.starts_.end());
  for (const std::uint32_t before = entries_.size(); std::uint32_t& start : std::span(starts_).subspan(first))
    start += before;
  entries_.insert(entries_.end(), more.entries_.begin(), more.entries_.end());
}

}  // namespace fareflow
