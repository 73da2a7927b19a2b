#include "output/report/bus.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "core/geography.hpp"

namespace fareflow::output::report {
namespace {

constexpr double kMetresPerDegree = 111'200;
constexpr int kLeastAreaMetres = 500, kMostAreaMetres = 8000;
constexpr double kLeastShownShare = 0.85;
constexpr std::size_t kMostRoutes = 200;
constexpr double kMostCoursePoints = 25'000;

struct CommuterPlace {
  std::string station;
  Position position;
  std::int64_t commuters = 0;
};

/// Sums the places in squares, each named after its largest place. A place without a position stays alone.
std::vector<CommuterPlace> in_squares(const std::vector<CommuterPlace>& places, int metres) {
  const double north = metres / kMetresPerDegree;
  std::vector<CommuterPlace> areas;
  std::map<std::pair<double, double>, std::pair<CommuterPlace, std::int64_t>>
      squares;  // with the largest's size
  double east = 0;
  for (const CommuterPlace& place : places) {
    if (!place.position.known()) {
      areas.push_back(place);
      continue;
    }
    if (east == 0) east = north / std::cos(std::round(place.position.lat) * std::numbers::pi / 180);
    const Position middle{std::round(place.position.lat / north) * north,
                          std::round(place.position.lon / east) * east};
    auto& [area, largest] = squares[{middle.lat, middle.lon}];
    area = {place.commuters > largest ? place.station : area.station, middle,
            area.commuters + place.commuters};
    largest = std::max(largest, place.commuters);
  }
  for (const auto& [middle, square] : squares) areas.push_back(square.first);
  return areas;
}

/// In the smallest squares that hide few of the commuters. `end` is home or work.
Sheet areas_sheet(const store::Results& results, const std::string& end, std::int64_t min_people) {
  std::vector<CommuterPlace> places;
  std::int64_t all = 0;
  for_each_row(results, "report_commuters", [&](const Row& row) {
    if (row.text("end") != end) return;
    places.push_back(
        {std::string(row.text("station")), {row.number("lat"), row.number("lon")}, row.value("commuters")});
    all += row.value("commuters");
  });

  using enum store::Type;
  for (int metres = kLeastAreaMetres;; metres *= 2) {
    Sheet sheet{end + "_areas", {{"station", text}, {"lat", real}, {"lon", real}, {"metres"}, {"commuters"}}};
    std::int64_t hidden = 0;
    for (const auto& [station, position, commuters] : in_squares(places, metres)) {
      if (commuters < min_people) {
        ++sheet.hidden;
        hidden += commuters;
        continue;
      }
      sheet.values.insert(sheet.values.end(),
                          {sheet.texts.add(station), from_number(position.lat), from_number(position.lon),
                           position.known() ? metres : kMissing, commuters});
    }
    sheet.rest = hidden >= min_people ? hidden : 0;
    if (all - hidden >= kLeastShownShare * all || metres >= kMostAreaMetres) return sheet;
  }
}

/// The morning's courses, without points that lie close after another.
Extract courses(const std::set<Value>& routes, double least_metres) {
  const auto wanted = [&routes, least_metres, route = kMissing, last = Position{}](const Row& row) mutable {
    if (row.text("service") != "morning" || !routes.contains(row.value("route"))) return false;
    const Position here{row.number("lat"), row.number("lon")};
    if (row.value("route") == route && distance_metres(last, here) < least_metres) return false;
    route = row.value("route");
    last = here;
    return true;
  };
  return {.table = "bus_route_shapes", .columns = {"route", "lat", "lon"}, .wanted = wanted};
}

}  // namespace

std::vector<Sheet> bus_sheets(const store::Results& results, std::int64_t min_people) {
  std::vector<Sheet> sheets;
  if (count_rows(results, "report_commuters") > 0) {
    for (const char* end : {"home", "work"}) sheets.push_back(areas_sheet(results, end, min_people));
  }
  if (count_rows(results, "bus_route_summary") == 0) return sheets;

  const Extract summary{
      .table = "bus_route_summary",
      .columns = {"route", "riders", "buses", "metres", "minutes", "minutes_saved", "runs_on"},
      .people = counted_in("riders"),
      .largest = "riders",
      .most_rows = kMostRoutes};
  const Sheet& shown = sheets.emplace_back(read_sheet(results, summary, min_people));
  std::set<Value> routes;
  for (std::size_t i = 0; i < shown.values.size(); i += shown.columns.size()) routes.insert(shown.values[i]);
  const auto is_shown = [&routes](const Row& row) { return routes.contains(row.value("route")); };
  double metres = 0;
  for_each_row(results, "bus_route_summary",
               [&](const Row& row) { metres += is_shown(row) ? row.number("metres") : 0; });

  // A stop's boardings are left out: they may be one person's.
  for (const Extract& extract : {
           Extract{.table = "bus_routes",
                   .columns = {"route", "station", "lat", "lon", "time"},
                   .wanted = is_shown},
           Extract{.table = "bus_timetables",
                   .columns = {"route", "service", "bus", "sequence", "station", "time"},
                   .wanted = is_shown},
           courses(routes, metres / kMostCoursePoints),
       }) {
    sheets.push_back(read_sheet(results, extract, min_people));
  }
  return sheets;
}

}  // namespace fareflow::output::report
