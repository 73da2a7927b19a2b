#include "stages/report/headcounts.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

namespace fareflow::stages {
namespace {

constexpr std::size_t kMostDenseCells = 1 << 19;

}  // namespace

struct Headcounts::Sparse {
  boost::unordered_flat_map<std::uint64_t, Cell> cells;
};

Headcounts::Headcounts(std::size_t rows, std::size_t columns)
    : rows_(rows),
      columns_(columns),
      dense_(rows * columns <= kMostDenseCells ? rows * columns : 0),
      sparse_(std::make_unique<Sparse>()) {}

Headcounts::Headcounts(Headcounts&&) noexcept = default;
Headcounts& Headcounts::operator=(Headcounts&&) noexcept = default;
Headcounts::~Headcounts() = default;

Headcounts::Cell& Headcounts::sparse_at(std::size_t row, std::size_t column) {
  return sparse_->cells[row << 32 | column];
}

void Headcounts::add_others(const std::vector<Entry>& entries) {
  for (const Entry& entry : entries) {
    Cell& cell = at(entry.row, entry.column);
    cell.amount += entry.amount;
    cell.people += entry.people;
  }
}

void Headcounts::add_overlapping(const Entry& group) {
  Cell& cell = at(group.row, group.column);
  cell.amount += group.amount;
  cell.people = std::clamp<std::int64_t>(group.people, cell.people, UINT32_MAX);
}

std::vector<Headcounts::Entry> Headcounts::entries() const {
  std::vector<Entry> all;
  const auto list = [&](std::int32_t row, std::int32_t column, const Cell& cell) {
    if (cell.people > 0) all.push_back({row, column, cell.amount, cell.people});
  };
  for (std::size_t i = 0; i < dense_.size(); ++i) list(i / columns_, i % columns_, dense_[i]);
  for (const auto& [key, cell] : sparse_->cells) list(key >> 32, key & UINT32_MAX, cell);
  if (dense_.empty())
    std::ranges::sort(all, {}, [](const Entry& entry) { return std::pair(entry.row, entry.column); });
  return all;
}

}  // namespace fareflow::stages
