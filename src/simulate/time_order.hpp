#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace fareflow::simulate {

/// A stable counting sort of rows by a small number that stands for their time. It keeps its buffers.
template <class Row>
class TimeOrder {
 public:
  /// `tick_of(row)` is in [0, ticks). The result lasts until the next call.
  template <class TickOf>
  std::span<const Row> operator()(const std::vector<Row>& rows, std::size_t ticks, TickOf tick_of) {
    starts_.assign(ticks + 1, 0);
    for (const Row& row : rows) ++starts_[tick_of(row) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(rows.size());
    for (const Row& row : rows) sorted_[starts_[tick_of(row)]++] = row;
    return sorted_;
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Row> sorted_;
};

}  // namespace fareflow::simulate
