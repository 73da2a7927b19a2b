#include "output/formats/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "output/cells.hpp"
#include "output/totals.hpp"
#include "store/omx.hpp"

namespace fareflow::output {
namespace {

/// The columns whose rows add up. The sum of shares or of times would mean nothing.
constexpr std::string_view kCountColumns[] = {"trips",   "observed",   "inferred", "traced",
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

/// The places at the ends of the rows, numbered in the order of their names.
class Zones {
 public:
  void meet(std::string_view from, std::string_view to) {
    if (from.empty() || to.empty()) return;
    for (const std::string_view name : {from, to}) {
      if (!numbers_.contains(name)) numbers_.emplace(*names_.emplace(name).first, 0);
    }
  }
  /// After the last meet().
  std::vector<std::string> number_all() {
    for (std::int64_t number = 0; const std::string& name : names_) numbers_[name] = number++;
    return {names_.begin(), names_.end()};
  }
  std::int64_t operator[](std::string_view name) const { return numbers_.at(name); }

 private:
  std::set<std::string> names_;
  std::unordered_map<std::string_view, std::int64_t> numbers_;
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
  totals.group_by(schema, key);
  Zones zones;
  selection.for_each_batch([&](const store::Batch& batch) {
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      const std::span<double> sums = totals.of(batch, row);
      if (sums.back() == 0) zones.meet(batch.text(row, ends->from), batch.text(row, ends->to));
      for (std::size_t i = 0; i < measures.size(); ++i) {
        const double number = number_in(batch, row, measures[i]);
        sums[i] += adding && std::isnan(number) ? 0 : number;
      }
      ++sums.back();
    }
  });
  const std::vector<std::string> zone_names = zones.number_all();
  if (zone_names.empty())
    throw InputError("no chosen row of " + table + " joins two places, so there is no matrix");

  store::OmxFile file(path, zone_names);
  std::optional<std::vector<std::string>> group;
  std::int64_t left_out = 0;
  totals.drain([&](std::span<const std::string_view> cells, std::span<const double> sums) {
    if (cells[by.size()].empty() || cells.back().empty()) {
      left_out += std::llround(sums.back());
      return;
    }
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
    file.set(zones[cells[by.size()]], zones[cells.back()], sums.first(measures.size()));
  });
  file.close();
  return left_out;
}

}  // namespace fareflow::output
