#include "output/report/contents.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "output/report/bus.hpp"
#include "output/report/crowds.hpp"
#include "output/report/timings.hpp"

namespace fareflow::output::report {
namespace {

using Extracts = std::vector<Extract>;

Extracts quality_extracts() {
  // A rare unknown name may be anything, even an id from a shifted column.
  const auto records = [](const Row& row) {
    const bool is_odd_name = row.text("check") == "unknown_station" || row.text("check") == "twin_station";
    return is_odd_name ? row.number("count") : kAnyNumber;
  };
  return {{"accounting"},
          {"accounting_reasons"},
          {.table = "data_quality", .people = records, .most_rows = 2000}};
}

Extracts rail_extracts() {
  return {
      {"city_positions"},
      {.table = "report_residents",
       .people = counted_in("residents"),
       .largest = "residents",
       .most_rows = 5000,
       .summed = "residents",
       .disjoint = true},
      {.table = "report_flows",
       .people = counted_in("passengers"),
       .largest = "tickets",
       .most_rows = 10'000},
      {.table = "report_shapes", .people = counted_in("passengers"), .summed = "rings"},
      {.table = "report_chains", .people = counted_in("passengers")},
      {.table = "report_purposes", .people = counted_in("passengers"), .summed = "tickets"},
      {.table = "moves", .people = counted_in("passengers"), .largest = "passengers", .most_rows = 500},
      {.table = "residence_validation", .people = counted_in("years")},
      {.table = "residence_rules", .people = counted_in("years")},
      {"residence_importance"},
      {.table = "ring_quality", .people = counted_in("labelled")},
      {.table = "purpose_validation", .people = counted_in("tickets")},
  };
}

/// Of many years and lines, only the whole network's days fit.
Extract within_room(const store::Results& results, Extract extract) {
  if (std::cmp_greater(count_rows(results, extract.table), extract.most_rows))
    extract.wanted = [](const Row& row) {
      return row.text("line") == "all" && row.value("direction") == kMissing;
    };
  return extract;
}

/// The periods and the whole of a mean day at each `place`. The whole leaves out hidden periods that are few
/// people even together, as its difference from the other periods would give them away.
Extract mean_days(const store::Results& results, const std::string& table, std::vector<std::string> place,
                  std::int64_t min_people, std::size_t most_rows) {
  place.emplace_back("days");
  const auto day_of_row = [place](const Row& row) {
    std::vector<Value> key;
    key.reserve(place.size());
    for (const std::string& column : place) key.push_back(row.value(column));
    return key;
  };
  const auto least = static_cast<double>(min_people);
  std::map<std::vector<Value>, double> hidden;
  for_each_row(results, table, [&](const Row& row) {
    if (row.value("start") != kMissing && row.number("peak") < least)
      hidden[day_of_row(row)] += row.number("passengers");
  });
  const auto withheld = [day_of_row, least, hidden = std::move(hidden)](const Row& row) {
    const auto found = row.value("start") == kMissing ? hidden.find(day_of_row(row)) : hidden.end();
    return found != hidden.end() && found->second < least ? found->second : 0;
  };
  place.insert(place.end(), {"start", "end", "passengers"});
  return {.table = table,
          .columns = place,
          .people = counted_in("peak"),
          .largest = "passengers",
          .withheld = withheld,
          .most_rows = most_rows};
}

Extracts metro_extracts(const store::Results& results, const Crowds& crowds, std::int64_t min_people) {
  const auto at_station = [&crowds](const Row& row) { return crowds.at(row.value("station")); };
  const auto on_line = [&crowds](const Row& row) { return crowds.on(row.text("line")); };
  const auto at_both = [&crowds](const Row& row) {
    return std::min(crowds.at(row.value("station")), crowds.at(row.value("then_station")));
  };
  // A card has one basket a day, so the mean day has no more of them than there are cards.
  const double days = count_rows(results, "report_days");
  const auto cards_a_day = [days](const Row& row) { return days > 0 ? row.number("card_days") / days : 0; };
  return {
      {.table = "report_days", .columns = {"date", "entries"}, .people = counted_in("peak")},
      within_room(results, {.table = "day_types", .people = on_line}),
      within_room(results, {.table = "day_trees",
                            .columns = {"line", "direction", "linkage", "left", "right", "left_date",
                                        "right_date", "height"},
                            .people = on_line}),
      {.table = "timetable_periods",
       .columns = {"line", "direction", "cluster", "label", "start", "end", "boardings_per_hour",
                   "headway_seconds"},
       .people =
           [on_line](const Row& row) { return std::min(row.number("boardings_per_hour"), on_line(row)); },
       .most_rows = 5000},
      {.table = "report_od",
       .columns = {"origin", "destination", "trips"},
       .people = [&crowds](const Row& row) { return crowds.between(row); },
       .largest = "trips"},
      mean_days(results, "report_stations", {"station", "gate"}, min_people, 30'000),
      {"station_positions"},
      {"station_type_centres", {"cluster", "name", "stations"}},
      {"sections", {"line", "from_station", "to_station", "headway_seconds", "capacity"}},
      {.table = "station_types", .people = at_station, .largest = "membership", .most_rows = 10'000},
      {.table = "station_features",
       .columns = {"station", "morning_entry_share", "morning_exit_share"},
       .people = at_station,
       .most_rows = 10'000},
      mean_days(results, "report_sections", {"section"}, min_people, 50'000),
      {.table = "line_totals", .people = on_line},
      {"route_model_errors", {"method", "chosen", "trained_on", "mean_absolute_error"}},
      {.table = "time_rules", .people = at_both, .most_rows = 500},
      {.table = "itemsets", .people = cards_a_day, .most_rows = 3000},
      {.table = "express_plans",
       .columns = {"line", "expresses", "locals", "stops", "stations", "net_minutes"},
       .people = counted_in("passengers_gaining"),
       .most_rows = 1000},
  };
}

/// Roughly, of the 10 MB that a page may take with its code.
std::size_t bytes_left(const std::vector<Sheet>& sheets) {
  constexpr std::size_t kDataBytes = 8'400'000, kBytesPerValue = 5;
  std::size_t used = 0;
  for (const Sheet& sheet : sheets) used += kBytesPerValue * sheet.values.size() + sheet.texts.bytes.size();
  return kDataBytes - std::min(used, kDataBytes);
}

}  // namespace

std::vector<Sheet> contents(const store::Results& results, const std::string& folder,
                            std::int64_t min_people) {
  const Crowds crowds(results);
  std::vector<Sheet> sheets;
  for (const Extracts& extracts :
       {quality_extracts(), rail_extracts(), metro_extracts(results, crowds, min_people)}) {
    for (const Extract& extract : extracts) {
      if (count_rows(results, extract.table) > 0) sheets.push_back(read_sheet(results, extract, min_people));
    }
  }
  std::ranges::move(bus_sheets(results, min_people), std::back_inserter(sheets));
  sheets.push_back(timings_sheet(folder));
  if (count_rows(results, "report_routes") > 0) {
    const Extract routes{.table = "report_routes", .most_text_bytes = bytes_left(sheets)};
    sheets.push_back(read_sheet(results, routes, min_people));
  }
  return sheets;
}

}  // namespace fareflow::output::report
