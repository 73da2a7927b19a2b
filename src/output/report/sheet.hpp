#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "output/cells.hpp"
#include "store/results.hpp"

namespace fareflow::output::report {

/// A small table for the page.
struct Sheet {
  std::string name;
  std::vector<store::ColumnSchema> columns;
  std::vector<Value> values;  ///< row by row
  TextPool texts;
  std::int64_t hidden = 0;    ///< rows that stand for too few people
  std::int64_t left_out = 0;  ///< rows past the limit of its size
  std::int64_t rest = 0;      ///< the sum of Extract::summed over those rows, unless they too are few people
};

/// A row of a stored table. Its cells are found by name, which is quick enough for tables of sums.
class Row {
 public:
  Row(const store::Batch& batch, std::size_t row) : batch_(&batch), row_(row) {}

  Value value(std::string_view column) const { return batch_->value(row_, place(column)); }
  /// An integer or a real number; NaN if unknown.
  double number(std::string_view column) const { return number_in(*batch_, row_, place(column)); }
  std::string_view text(std::string_view column) const { return batch_->text(row_, place(column)); }
  std::size_t place(std::string_view column) const { return column_of(*batch_->schema, column); }

 private:
  const store::Batch* batch_;
  std::size_t row_;
};

/// Does nothing if the results lack the table. It refuses a table of single people.
void for_each_row(const store::Results& results, std::string_view table,
                  const std::function<void(const Row&)>& visit);

/// 0 if the results lack the table.
std::int64_t count_rows(const store::Results& results, std::string_view table);

/// What the page gets of a stored table.
struct Extract {
  std::string table;
  std::vector<std::string> columns;  ///< all, if empty
  /// How many people a row is sure to stand for. Unset for a table that counts nobody.
  std::function<double(const Row&)> people;
  std::function<bool(const Row&)> wanted;
  std::string largest;  ///< the column by which rows win a place; if empty, the first rows do
  /// If set, what is taken off that column, which holds real numbers, before it is shown.
  std::function<double(const Row&)> withheld;
  std::size_t most_rows = 50'000;
  std::size_t most_text_bytes = 5'000'000;
  std::string summed;     ///< a column of counts, for a table whose shares are shown
  bool disjoint = false;  ///< nobody is in two rows, so the people of hidden ones add up
};

/// For Extract::people.
std::function<double(const Row&)> counted_in(std::string column);

/// The rows stay in the table's order.
Sheet read_sheet(const store::Results& results, const Extract& extract, std::int64_t min_people);

}  // namespace fareflow::output::report
