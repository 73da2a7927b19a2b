#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "store/results.hpp"

namespace fareflow::output {

/// Rows, as the user asks for them. Empty means all.
struct RowChoice {
  std::string from;  ///< the first and the last date
  std::string to;
  /// Such as `mode=metro` or `trips>=10`. All must hold, but of several `=` on one column any will do.
  std::vector<std::string> where;

  /// Open at an end that is not given. Throws an InputError for a wrong date.
  DayRange days() const;
};

/// Tells which rows of one table to keep.
class Filter {
 public:
  /// Throws an InputError for a column that the table lacks, or a value that its column cannot hold.
  Filter(const store::TableSchema& table, const RowChoice& choice);

  bool keeps_all() const { return conditions_.empty() && date_columns_.empty(); }
  bool keeps(const store::Batch& batch, std::size_t row) const;
  /// Whether a row may be dated by its neighbour, so that no batch may cut through a person.
  bool needs_whole_people() const { return leg_column_.has_value(); }
  /// Whether the dates cut through a year of a table that knows only years.
  bool widens_to_years() const { return widens_to_years_; }

 private:
  enum Relation { kEqual, kUnequal, kAtMost, kAtLeast, kBelow, kAbove };

  /// What a cell is compared with. In a column of times, a date stands for all its seconds.
  struct Operand {
    std::string text;  ///< empty for an unknown value
    double first = 0;
    double last = 0;
  };

  struct Condition {
    std::size_t column;
    Relation relation;
    std::vector<Operand> any_of;
  };

  void add_condition(const store::TableSchema& table, const std::string& text);
  void add_dates(const store::TableSchema& table, DayRange days);
  static Operand read_operand(const store::ColumnSchema& column, std::string word, bool ordered);
  static std::partial_ordering compare(const store::Batch& batch, std::size_t row, std::size_t column,
                                       const Operand& operand);

  Value date_in(const store::Batch& batch, std::size_t row) const;

  std::vector<Condition> conditions_;
  std::vector<std::size_t> date_columns_;  ///< the first that is known dates the row
  std::optional<std::size_t> leg_column_;  ///< of a ring, whose gaps have no time
  Value first_date_ = 0;                   ///< in those columns' unit
  Value last_date_ = 0;
  bool widens_to_years_ = false;
};

}  // namespace fareflow::output
