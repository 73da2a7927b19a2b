#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/columns.hpp"
#include "core/records.hpp"
#include "input/schema.hpp"

namespace fareflow::input {

/// The values of one role. A role that the files lack reads as missing in every row.
class Column {
 public:
  Column(const Value* values, const TextPool* texts) : values_(values), texts_(texts) {}

  /// An integer, a time or a time of day; kMissing (which is kNoTime) if there is none.
  Value operator[](std::size_t row) const { return values_ != nullptr ? values_[row] : kMissing; }
  bool has(std::size_t row) const { return (*this)[row] != kMissing; }
  double number(std::size_t row) const { return to_number((*this)[row]); }
  std::string_view text(std::size_t row) const { return (*texts_)[(*this)[row]]; }

  /// A name's code, a choice or an integer, as `As`.
  template <class As>
  As code(std::size_t row, As otherwise = As::none) const {
    return has(row) ? static_cast<As>(values_[row]) : otherwise;
  }

 private:
  const Value* values_;
  const TextPool* texts_;
};

/// `mode` where the row gives one, else what its action implies.
inline Mode mode_of_row(const Column& mode, const Column& action, std::size_t row) {
  return mode.code(row, mode_of(action.code(row, Action::entry)));
}

/// Typed rows of one input.
struct Rows {
  const InputSchema* schema = nullptr;
  std::size_t size = 0;
  std::vector<std::vector<Value>> values;  ///< by role; empty for one that no row has
  TextPool texts;

  Rows() = default;
  explicit Rows(const InputSchema& of) : schema(&of), values(of.roles.size()) {}

  /// It searches by name, so take the column before a loop over rows.
  Column operator[](std::string_view role) const;
  /// The same, but a role that the input lacks reads as missing.
  Column optional(std::string_view role) const;
  /// Orders two rows by their values, role by role: negative, zero or positive.
  int compare(std::size_t first, std::size_t second) const;
  void clear();
};

}  // namespace fareflow::input
