#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/codes.hpp"
#include "core/time.hpp"

namespace fareflow::metro {

/// Rows of counts for each day, such as a row for each station. A row takes memory once it is counted in.
/// Days do not depend on each other, so they can be added and dropped without counting the rest again.
class DayLedger {
 public:
  using Count = std::int32_t;

  /// Every call for one row must give the same width.
  std::span<Count> row(Day day, std::size_t row, std::size_t width) {
    const auto place = static_cast<std::size_t>(day - first_);
    if (place >= sheets_.size() || row >= sheets_[place].size() || sheets_[place][row].empty()) {
      return make_row(day, row, width);
    }
    return sheets_[place][row];
  }
  /// Empty if nothing was counted there.
  std::span<const Count> find(Day day, std::size_t row) const;
  /// Those with a row, rising.
  std::vector<Day> days() const;
  /// Without the nearly empty ones.
  std::vector<Day> full_days() const;
  double total(Day day) const;

  /// Throws an InputError if the sum does not fit.
  static void add(Count& count, std::int64_t more) {
    if (__builtin_add_overflow(count, more, &count)) refuse_count();
  }
  void add(DayLedger other);
  void drop(Day day);

  /// Where the rows, or the columns, are by station: gives station i the code `codes[i]`.
  void recode_rows(std::span<const Station> codes);
  void recode_columns(std::span<const Station> codes, std::size_t stations);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & first_ & sheets_;
  }

 private:
  using Sheet = std::vector<std::vector<Count>>;

  [[noreturn]] static void refuse_count();
  std::vector<Count>& make_row(Day day, std::size_t row, std::size_t width);

  Day first_ = 0;
  std::vector<Sheet> sheets_;  ///< by day from first_
};

}  // namespace fareflow::metro
