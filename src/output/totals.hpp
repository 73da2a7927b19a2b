#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "output/sorter.hpp"
#include "store/results.hpp"

namespace fareflow::output {

/// Adds up rows that agree in some columns, in bounded memory however many groups there are.
class Totals {
 public:
  using Visit = std::function<void(std::span<const std::string_view> cells, std::span<const double> sums)>;

  /// `width` sums for each group.
  Totals(std::size_t width, const Spill& spill) : width_(width), budget_(spill.past_bytes), sorter_(spill) {}

  /// What to add the row to: valid until the next call. `columns` name its group.
  std::span<double> of(const store::Batch& batch, std::size_t row, std::span<const std::size_t> columns);
  /// Once, at the end: each group in the order of its cells' bytes.
  void drain(const Visit& visit);

 private:
  void move_to_sorter();

  std::size_t width_;
  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::string key_;
  std::unordered_map<std::string, std::size_t> places_;  ///< in `sums_`
  std::vector<double> sums_;
  Sorter sorter_;
};

}  // namespace fareflow::output
