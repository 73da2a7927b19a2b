#include "output/compare/compare.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/job_keys.hpp"
#include "output/compare/topics.hpp"
#include "stages/list.hpp"

namespace fareflow::output {
namespace {

using Digests = std::map<std::string, std::uint64_t>;

/// Of the tables with rows.
Digests digests_of(const store::Results& results) {
  Digests digests;
  for (const store::StageEntry& stage : results.manifest().stages) {
    for (const store::TableEntry& table : stage.tables) {
      if (table.rows > 0) digests[table.schema.name] = table.digest;
    }
  }
  return digests;
}

/// Such as "2024-03-04 to 2024-03-10: 7 days, 5 of them Monday to Friday".
std::string describe_days(const store::Results& results) {
  std::set<Day> days;
  for (const char* name : {"city_od", "station_flows", "od"}) {
    if (!results.has(name) || !days.empty()) continue;
    const auto table = results.open(name);
    const std::size_t date = table->column("date");
    table->for_each_piece([&](const store::Batch& batch) {
      for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row)
        days.insert(days.end(), static_cast<Day>(batch.value(row, date)));
    });
  }
  if (days.empty()) return "";
  return fmt::format(", {} to {}: {} day{}, {} of them Monday to Friday", format_date(*days.begin()),
                     format_date(*days.rbegin()), days.size(), days.size() == 1 ? "" : "s",
                     std::ranges::count_if(days, [](Day day) { return weekday_of(day) < 5; }));
}

std::string compare_jobs(const store::Results& before, const store::Results& after) {
  const engine::JobKeys defaults = engine::default_keys(stages::all_stages());
  const engine::JobKeys given[] = {engine::keys_in(before.manifest().job),
                                   engine::keys_in(after.manifest().job)};
  engine::JobKeys all = given[0];
  all.insert(given[1].begin(), given[1].end());
  all.erase("output");

  std::string lines;
  for (const auto& [key, unused] : all) {
    const auto value_in = [&key](const engine::JobKeys& keys) {
      return keys.contains(key) ? keys.at(key) : "";
    };
    const std::string usual = value_in(defaults);
    std::string values[2];
    for (const int side : {0, 1}) {
      const std::string value = value_in(given[side]);
      values[side] = !value.empty() && value != usual ? value
                     : usual.empty()                  ? "(not set)"
                                                      : usual + " (default)";
    }
    if (values[0] != values[1]) lines += fmt::format("  {}: {} → {}\n", key, values[0], values[1]);
  }
  return lines.empty() ? "\nThe jobs have the same settings and file names.\n"
                       : "\nSettings and inputs\n" + lines;
}

std::string compare_tables(const Digests& before, const Digests& after) {
  if (before == after) return "\nAll tables are the same.\n";
  std::map<std::string, std::vector<std::string>> by_fate;
  for (const auto& [name, digest] : before)
    by_fate[!after.contains(name)      ? "only before"
            : after.at(name) == digest ? "the same"
                                       : "different"]
        .push_back(name);
  for (const auto& [name, digest] : after) {
    if (!before.contains(name)) by_fate["only after"].push_back(name);
  }
  std::string text = "\nTables\n";
  for (const auto& [fate, names] : by_fate)
    text += fmt::format("  {}: {}\n", fate, list_some(names, names.size(), names.size()));
  return text;
}

/// By the types' names, since each run numbers its own.
std::map<std::string, std::string> main_station_types(const store::Results& results) {
  std::map<std::string, std::string> types;
  std::map<std::string, double> largest;
  const auto table = results.open("station_types");
  const std::size_t station = table->column("station"), membership = table->column("membership"),
                    type = table->column("name");
  table->for_each_piece([&](const store::Batch& batch) {
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      const std::string name(batch.text(row, station));
      const double share = to_number(batch.value(row, membership));
      if (share > largest[name])
        std::tie(largest[name], types[name]) = std::pair(share, batch.text(row, type));
    }
  });
  return types;
}

std::string compare_station_types(const store::Results& before, const store::Results& after, int top) {
  const auto later = main_station_types(after);
  std::map<std::string, std::vector<std::string>> moves;
  for (const auto& [station, type] : main_station_types(before)) {
    if (later.contains(station) && later.at(station) != type)
      moves[type + " → " + later.at(station)].push_back(station);
  }
  std::string text;
  for (const auto& [move, stations] : moves)
    text += fmt::format("  {}: {}\n", move, list_some(stations, stations.size(), top));
  return text.empty() ? "" : "\nStations of another type (station_types)\n" + text;
}

}  // namespace

std::string compare(const CompareOptions& options) {
  const store::Results before(options.before), after(options.after);
  const Digests digests[] = {digests_of(before), digests_of(after)};
  const auto differs = [&](const std::string& table) {
    return digests[0].contains(table) && digests[1].contains(table) &&
           digests[0].at(table) != digests[1].at(table);
  };
  std::string text = fmt::format("before: {}{}\nafter:  {}{}\n", options.before, describe_days(before),
                                 options.after, describe_days(after));
  text += compare_jobs(before, after) + compare_tables(digests[0], digests[1]);
  for (const Topic& topic : topics_to_compare()) {
    if (differs(topic.table)) text += compare_topic(topic, before, after, options.top);
  }
  if (differs("station_types")) text += compare_station_types(before, after, options.top);
  return text;
}

}  // namespace fareflow::output
