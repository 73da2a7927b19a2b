#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

namespace fareflow::simulate {

/// Puts rows in order of a tick, a small number that stands for their time; equal ticks keep their order.
/// Rows go into bins as they come, so that each bin's counting sort works within the processor's cache.
template <class Row>
class TimeOrder {
 public:
  void add(const Row& row) {
    const std::size_t bin = row.tick() / kTicksInBin;
    if (bin >= bins_.size()) bins_.resize(bin + 1);
    bins_[bin].push_back(row);
  }

  /// Calls `visit(const Row&)` for each row, forgets them and returns their number.
  template <class Visit>
  std::int64_t drain(const Visit& visit) {
    std::int64_t count = 0;
    for (std::vector<Row>& bin : bins_) {
      std::array<std::uint32_t, kTicksInBin + 1> starts{};
      for (const Row& row : bin) ++starts[row.tick() % kTicksInBin + 1];
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      sorted_.resize(bin.size());
      for (const Row& row : bin) sorted_[starts[row.tick() % kTicksInBin]++] = row;
      for (const Row& row : sorted_) visit(row);
      count += std::ssize(bin);
      bin.clear();
    }
    return count;
  }

 private:
  static constexpr std::size_t kTicksInBin = 2048;

  std::vector<std::vector<Row>> bins_;
  std::vector<Row> sorted_;
};

}  // namespace fareflow::simulate
