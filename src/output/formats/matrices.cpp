#include "output/formats/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "output/cells.hpp"
#include "output/totals.hpp"
#include "store/omx.hpp"

namespace fareflow::output {
namespace {

/// The columns whose rows add up. The sum of shares or of times would mean nothing.
constexpr std::string_view kCountColumns[] = {"trips",   "observed",   "inferred", "expanded",
                                              "tickets", "passengers", "commuters"};

bool adds_up(const store::ColumnSchema& column) {
  return is_number(column.type) && std::ranges::count(kCountColumns, column.name) > 0;
}

/// The columns that become matrices: the chosen numbers, else the counts, else all numbers.
std::vector<std::size_t> measures_of(const store::TableSchema& table,
                                     const std::vector<std::string>& chosen) {
  std::vector<std::size_t> measures = columns_of(table, chosen);
  const bool has_counts = std::ranges::any_of(table.columns, adds_up);
  std::erase_if(measures, [&](std::size_t place) {
    const store::ColumnSchema& column = table.columns[place];
    return chosen.empty() && has_counts ? !adds_up(column) : !is_number(column.type);
  });
  if (measures.empty()) throw InputError("name the numbers that are to become matrices, by --columns");
  return measures;
}

/// The names in two columns, sorted.
class Zones {
 public:
  void meet(const store::Batch& batch, std::size_t row, std::size_t column) {
    if (batch.schema->columns[column].type == store::Type::name) {
      const auto code = static_cast<std::size_t>(batch.value(row, column));
      if (code >= met_.size()) met_.resize(code + 1);
      if (met_[code]) return;
      met_[code] = true;
    }
    const std::string_view name = batch.text(row, column);
    if (!names_.contains(name)) names_.emplace(name);
  }
  std::vector<std::string> sorted() const { return {names_.begin(), names_.end()}; }

 private:
  std::vector<bool> met_;  ///< by code, which saves most look-ups
  std::set<std::string, std::less<>> names_;
};

}  // namespace

std::int64_t write_matrices(const store::Results& results, const std::string& table, Choice choice,
                            const std::vector<std::string>& by, const std::string& path) {
  const std::vector<std::string> chosen = std::exchange(choice.columns, {});
  Selection selection(results, table, choice);
  const store::TableSchema& schema = selection.schema();
  const std::optional<ColumnPair> ends = find_ends(schema);
  if (!ends || schema.secret)
    throw InputError("OMX is for totals between places, such as od or city_od, and " + table + " holds none");
  const std::vector<std::size_t> measures = measures_of(schema, chosen);
  const bool adding =
      std::ranges::all_of(measures, [&](std::size_t c) { return adds_up(schema.columns[c]); });
  std::vector<std::size_t> key = by.empty() ? std::vector<std::size_t>() : columns_of(schema, by);
  key.insert(key.end(), {ends->from, ends->to});

  Totals totals(measures.size() + 1, choice.spill);  // the last counts the rows
  Zones met;
  std::int64_t left_out = 0;
  selection.for_each_batch([&](const store::Batch& batch) {
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      if (batch.text(row, ends->from).empty() || batch.text(row, ends->to).empty()) {
        ++left_out;
        continue;
      }
      met.meet(batch, row, ends->from);
      met.meet(batch, row, ends->to);
      const std::span<double> sums = totals.of(batch, row, key);
      for (std::size_t i = 0; i < measures.size(); ++i) {
        const double number = number_in(batch, row, measures[i]);
        sums[i] += adding && std::isnan(number) ? 0 : number;
      }
      ++sums.back();
    }
  });
  const std::vector<std::string> zones = met.sorted();
  if (zones.empty())
    throw InputError("no chosen row of " + table + " joins two places, so there is no matrix");
  const auto zone = [&](std::string_view name) {
    return std::ranges::lower_bound(zones, name) - zones.begin();
  };

  store::OmxFile file(path, zones);
  std::optional<std::vector<std::string>> group;
  totals.drain([&](std::span<const std::string_view> cells, std::span<const double> sums) {
    if (!adding && sums.back() > 1) {
      throw InputError(table +
                       " has several rows for one pair, and not all those numbers add up: choose counts by "
                       "--columns, or tell the rows apart by --by or --where");
    }
    if (!group || !std::ranges::equal(*group, cells.first(by.size()))) {
      group.emplace(cells.begin(), cells.end() - 2);
      std::vector<std::string> names;
      names.reserve(measures.size());
      for (const std::size_t column : measures)
        names.push_back(fmt::format("{}{}{}", schema.columns[column].name, by.empty() ? "" : "_",
                                    fmt::join(*group, "_")));
      file.begin(names, adding ? 0 : NAN);
    }
    file.set(zone(cells[by.size()]), zone(cells.back()), sums.first(measures.size()));
  });
  file.close();
  return left_out;
}

}  // namespace fareflow::output
