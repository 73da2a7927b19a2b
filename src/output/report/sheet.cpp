#include "output/report/sheet.hpp"

#include <algorithm>
#include <stdexcept>

namespace fareflow::output::report {
namespace {

std::unique_ptr<store::TableReader> open_sums(const store::Results& results, std::string_view table) {
  auto reader = results.open(table);
  if (reader->schema().secret) throw std::logic_error("the report must not read " + std::string(table));
  return reader;
}

/// Keeps the rows of most weight, and of equal ones the first, in memory for twice as many.
class Shortlist {
 public:
  Shortlist(Sheet& sheet, std::size_t most_rows) : sheet_(sheet), most_rows_(most_rows) {}

  /// If true, the caller adds the row's values to the sheet.
  bool admits(double weight) {
    if (weights_.size() == 2 * most_rows_) prune();
    if (weight <= bar_) {
      ++sheet_.left_out;
      return false;
    }
    weights_.push_back(weight);
    return true;
  }

  void prune() {
    if (weights_.size() <= most_rows_) return;
    std::vector<double> ranked = weights_;
    std::ranges::nth_element(ranked, ranked.begin() + most_rows_ - 1, std::greater{});
    bar_ = ranked[most_rows_ - 1];
    std::ptrdiff_t ties = std::count(ranked.begin(), ranked.begin() + most_rows_, bar_);
    const std::size_t width = sheet_.columns.size();
    std::size_t kept = 0;
    for (std::size_t row = 0; row < weights_.size(); ++row) {
      if (weights_[row] < bar_ || (weights_[row] == bar_ && ties-- <= 0)) continue;
      for (std::size_t c = 0; c < width; ++c)
        sheet_.values[kept * width + c] = sheet_.values[row * width + c];
      weights_[kept++] = weights_[row];
    }
    sheet_.left_out += weights_.size() - kept;
    weights_.resize(kept);
    sheet_.values.resize(kept * width);
  }

 private:
  Sheet& sheet_;
  std::size_t most_rows_;
  std::vector<double> weights_;
  double bar_ = -1;  ///< weights are not negative
};

}  // namespace

void for_each_row(const store::Results& results, std::string_view table,
                  const std::function<void(const Row&)>& visit) {
  if (!results.has(table)) return;
  open_sums(results, table)->for_each_batch([&](const store::Batch& batch) {
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) visit({batch, row});
  });
}

std::int64_t count_rows(const store::Results& results, std::string_view table) {
  const store::TableEntry* entry = results.manifest().find_table(table).second;
  return entry != nullptr ? entry->rows : 0;
}

std::function<double(const Row&)> counted_in(std::string column) {
  return [column = std::move(column)](const Row& row) { return row.number(column); };
}

Sheet read_sheet(const store::Results& results, const Extract& extract, std::int64_t min_people) {
  const auto reader = open_sums(results, extract.table);
  Sheet sheet{extract.table};
  std::vector<std::size_t> places;
  for (std::size_t place = 0; const store::ColumnSchema& column : reader->schema().columns) {
    if (extract.columns.empty() || std::ranges::count(extract.columns, column.name) > 0) {
      sheet.columns.push_back(column);
      places.push_back(place);
    }
    ++place;
  }

  Shortlist shortlist(sheet, extract.most_rows);
  double hidden_people = 0;
  reader->for_each_batch([&](const store::Batch& batch) {
    for (std::size_t number = 0, rows = batch.rows(); number < rows; ++number) {
      const Row row(batch, number);
      if (extract.wanted && !extract.wanted(row)) continue;
      if (!extract.summed.empty()) sheet.rest += row.value(extract.summed);
      if (extract.people && !(extract.people(row) >= static_cast<double>(min_people))) {
        ++sheet.hidden;
        hidden_people = extract.disjoint ? hidden_people + extract.people(row)
                                         : std::max(hidden_people, extract.people(row));
        continue;
      }
      if (sheet.texts.bytes.size() > extract.most_text_bytes) {
        ++sheet.left_out;
        continue;
      }
      const double withheld = extract.withheld ? extract.withheld(row) : 0;
      const double weight = extract.largest.empty() ? 0 : row.number(extract.largest) - withheld;
      if (!shortlist.admits(weight)) continue;
      for (std::size_t c = 0; c < places.size(); ++c) {
        sheet.values.push_back(sheet.columns[c].type == store::Type::text
                                   ? sheet.texts.add(batch.text(number, places[c]))
                                   : batch.value(number, places[c]));
        if (withheld > 0 && sheet.columns[c].name == extract.largest)
          sheet.values.back() = from_number(weight);
      }
    }
  });
  shortlist.prune();

  for (std::size_t i = 0; i < sheet.values.size(); ++i) {
    if (sheet.columns[i % places.size()].name == extract.summed) sheet.rest -= sheet.values[i];
  }
  if (sheet.left_out == 0 && hidden_people < static_cast<double>(min_people)) sheet.rest = 0;
  return sheet;
}

}  // namespace fareflow::output::report
