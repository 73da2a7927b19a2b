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

}  // namespace fareflow
