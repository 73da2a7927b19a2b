#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/days.hpp"
#include "engine/report.hpp"
#include "output/cells.hpp"
#include "output/compare/topics.hpp"
#include "output/selection.hpp"
#include "output/totals.hpp"

namespace fareflow::output {
namespace {

constexpr std::size_t kExamples = 5;

/// The days or years that one run's amounts are spread over.
struct Extent {
  const char* unit = nullptr;  ///< null if the table has neither
  std::map<Day, double> amounts;

  double count() const { return std::max(static_cast<double>(full_days(amounts).size()), 1.0); }
};

struct Change {
  std::string name;
  std::array<double, 2> amounts{};  ///< before and after

  double size() const { return std::abs(amounts[1] - amounts[0]); }
};

/// For each group, the amounts before and after, and then the rows before and after.
Extent add_run(const Topic& topic, const store::Results& results, int side, Totals& totals) {
  Selection table(results, topic.table, {.rows = {.where = topic.where}});
  const store::TableSchema& schema = table.schema();
  totals.group_by(schema, columns_of(schema, topic.keys));
  const std::size_t measure = topic.measure.empty() ? 0 : column_of(schema, topic.measure);
  const auto date = topic.measure.empty() ? std::nullopt : find_column(schema, "date");
  const auto period = date ? date : find_column(schema, "year");

  Extent extent{date ? "day" : period ? "year" : nullptr};
  table.for_each_batch([&](const store::Batch& batch) {
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      const double amount = topic.measure.empty() ? 1 : number_in(batch, row, measure);
      if (std::isnan(amount)) continue;
      const std::span<double> sums = totals.of(batch, row);
      sums[side] += amount;
      sums[2 + side] += 1;
      if (period) extent.amounts[batch.value(row, *period)] += amount;
    }
  });
  return extent;
}

std::string name_of(const Topic& topic, std::span<const std::string_view> cells) {
  const bool ends_in_pair = topic.kind != Topic::kTally && cells.size() > 1;
  std::string name;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    name += i == 0 ? "" : ends_in_pair && i + 1 == cells.size() ? " → " : ": ";
    name += cells[i].empty() ? "(unknown)" : cells[i];
  }
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, ' ');
  return name;
}

/// What the groups of a topic come to.
struct Changes {
  std::vector<Change> shown;
  Change all{"all"};
  Change in_both{"those in both runs"};
  std::array<std::size_t, 2> alone{};  ///< groups that only the run before has, and only the run after
  std::array<std::vector<std::string>, 2> examples;
  bool any = false;

  void keep_largest(std::size_t count) {
    std::ranges::stable_sort(shown, std::greater(), &Change::size);
    shown.resize(std::min(shown.size(), count));
  }
};

/// Groups of fewer than `least_named` are counted, but not named.
Changes find_changes(const Topic& topic, Totals& totals, std::array<double, 2> divisors, double least_named,
                     int top) {
  Changes changes;
  totals.drain([&](std::span<const std::string_view> cells, std::span<const double> sums) {
    Change change{"", {sums[0] / divisors[0], sums[1] / divisors[1]}};
    const bool in_both = sums[2] > 0 && sums[3] > 0;
    const bool named = std::ranges::none_of(
        sums.first(2), [&](double people) { return people > 0 && people < least_named; });
    for (const int side : {0, 1}) {
      changes.all.amounts[side] += change.amounts[side];
      if (in_both) changes.in_both.amounts[side] += change.amounts[side];
      if (in_both || sums[2 + side] == 0) continue;
      ++changes.alone[side];
      if (named && changes.examples[side].size() < kExamples)
        changes.examples[side].push_back(name_of(topic, cells));
    }
    const bool changed = change.size() > 1e-9 * change.amounts[0];
    changes.any |= changed;
    const bool matters = topic.kind == Topic::kShares ? sums[0] + sums[1] > 0
                                                      : changed && (in_both || topic.kind != Topic::kLevels);
    if (!named || !matters) return;
    change.name = name_of(topic, cells);
    changes.shown.push_back(std::move(change));
    if (topic.kind != Topic::kShares && std::ssize(changes.shown) > 2L * top + 100) changes.keep_largest(top);
  });
  if (topic.kind != Topic::kShares) changes.keep_largest(top);
  return changes;
}

std::string with_commas(double number, int decimals, const char* sign = "") {
  std::string text = fmt::format("{:.{}f}", std::abs(number), decimals);
  for (auto at = std::min(text.find('.'), text.size()); at > 3; at -= 3) text.insert(at - 3, ",");
  return (text.find_first_of("123456789") == std::string::npos ? "" : number < 0 ? "-" : sign) + text;
}

// Names come last, where their widths, which differ from their lengths in Chinese, upset no column.
std::string lay_out(const Topic& topic, const Changes& changes) {
  std::vector<Change> lines = changes.shown;
  if (topic.kind == Topic::kMovers && changes.alone[0] + changes.alone[1] > 0)
    lines.push_back(changes.in_both);
  if (topic.kind == Topic::kMovers || topic.kind == Topic::kFlows ||
      (topic.kind == Topic::kShares && lines.size() > 1))
    lines.push_back(changes.all);

  double largest = 0;
  bool whole = true;
  for (const Change& line : lines) {
    largest = std::max({largest, line.amounts[0], line.amounts[1]});
    whole &= line.amounts[0] == std::floor(line.amounts[0]) && line.amounts[1] == std::floor(line.amounts[1]);
  }
  const int decimals = whole ? 0 : largest <= 1 ? 3 : 1;
  const bool shares = topic.kind == Topic::kShares && lines.size() > 1;
  constexpr const char* kLine = "{:>15} {:>15} {:>14} {:>8}";
  std::string text =
      fmt::format(kLine, "before", "after", "change", "%") + (shares ? "  share of the whole\n" : "\n");
  for (const Change& line : lines) {
    const auto [before, after] = line.amounts;
    text += fmt::format(kLine, with_commas(before, decimals), with_commas(after, decimals),
                        with_commas(after - before, decimals, "+"),
                        before > 0  ? with_commas(100 * (after / before - 1), 1, "+")
                        : after > 0 ? "new"
                                    : "");
    const auto share = [&](int side) {
      return line.amounts[side] > 0 ? 100 * line.amounts[side] / changes.all.amounts[side] : 0;
    };
    if (shares) text += fmt::format("  {:>7.1f}% → {:>6.1f}%", share(0), share(1));
    text += "  " + line.name + "\n";
  }
  for (const int side : {0, 1}) {
    if (changes.alone[side] == 0 || (topic.kind != Topic::kMovers && topic.kind != Topic::kLevels)) continue;
    // Of many times or routes, the first few say nothing.
    const bool by_name = topic.kind == Topic::kMovers || changes.alone[side] <= kExamples;
    text += fmt::format("  only {}: {}\n", side == 0 ? "before" : "after",
                        list_some(changes.examples[side], changes.alone[side], by_name ? kExamples : 0));
  }
  return text;
}

}  // namespace

std::string list_some(const std::vector<std::string>& names, std::size_t count, std::size_t most) {
  const std::span<const std::string> shown(names.data(), std::min(most, names.size()));
  const std::string rest = with_commas(static_cast<double>(count - shown.size()), 0);
  if (shown.empty()) return rest + " in all";
  return fmt::format("{}{}", fmt::join(shown, ", "), count > shown.size() ? " and " + rest + " more" : "");
}

std::string compare_topic(const Topic& topic, const store::Results& before, const store::Results& after,
                          int top) {
  Totals totals(4, {});
  const Extent extents[] = {add_run(topic, before, 0, totals), add_run(topic, after, 1, totals)};
  std::array<double, 2> divisors = {extents[0].count(), extents[1].count()};
  const bool averaged = divisors[0] != divisors[1];
  if (!averaged) divisors = {1, 1};
  const bool secret = before.open(topic.table)->schema().secret;
  const auto min_people = [](const store::Results& run) {
    return static_cast<double>(engine::stored_report_settings(run.manifest().job).min_people);
  };
  const Changes changes = find_changes(topic, totals, divisors,
                                       secret ? std::max(min_people(before), min_people(after)) : 0, top);
  if (!changes.any) return "";
  const std::string mean = averaged ? fmt::format(": means a {0}, over {1} and {2} {0}s", extents[0].unit,
                                                  divisors[0], divisors[1])
                                    : "";
  return fmt::format("\n{} ({}){}\n{}", topic.title, topic.table, mean, lay_out(topic, changes));
}

}  // namespace fareflow::output
