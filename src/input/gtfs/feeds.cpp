#include "input/gtfs/feeds.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/error.hpp"
#include "input/gtfs/lines.hpp"

namespace fareflow::input::gtfs {
namespace {

std::string rounded(double number) { return std::isnan(number) ? "" : fmt::format("{:.1f}", number); }
std::string degrees(double number) { return std::isnan(number) ? "" : fmt::to_string(number); }

/// Each pattern is a branch that runs one way. But where the feed shows no way back, on this line or another,
/// the trains must still return, unless they go round.
Grid network_table(const Timetable& timetable, const Stations& stations,
                   const std::vector<TransitLine>& lines) {
  std::set<std::pair<int, int>> sections;
  for (const TransitLine& line : lines) {
    for (const Pattern& pattern : line.patterns) {
      for (std::size_t i = 1; line.mode == Mode::metro && i < pattern.places.size(); ++i)
        sections.emplace(pattern.places[i - 1], pattern.places[i]);
    }
  }
  Grid table{
      {"line", "branch", "sequence", "station", "run_seconds", "headway_seconds", "lat", "lon", "oneway"}};
  for (const TransitLine& line : lines) {
    if (line.mode != Mode::metro) continue;
    const bool oneway =
        line.patterns.front().direction != line.patterns.back().direction ||
        std::ranges::any_of(line.patterns, [&](const Pattern& pattern) {
          const auto& places = pattern.places;
          return places.front() == places.back() || std::ranges::adjacent_find(places, [&](int from, int to) {
                                                      return !sections.contains({to, from});
                                                    }) == places.end();
        });
    for (std::size_t branch = 0; branch < line.patterns.size(); ++branch) {
      const Pattern& pattern = line.patterns[branch];
      for (std::size_t i = 0; i < pattern.places.size(); ++i) {
        const Position position = timetable.platforms[pattern.places[i]].position;
        table.push_back({line.name, fmt::format("{:03}", branch + 1), std::to_string(i + 1),
                         stations.names[pattern.places[i]], rounded(pattern.run_seconds[i]),
                         rounded(pattern.headway_seconds), degrees(position.lat), degrees(position.lon),
                         oneway ? "yes" : "no"});
      }
    }
  }
  return table;
}

Grid transfers_table(const Timetable& timetable, const Stations& stations,
                     const std::vector<TransitLine>& lines, Account& account) {
  std::vector<const TransitLine*> line_of(timetable.routes.size());
  for (const TransitLine& line : lines) {
    for (const int route : line.routes) line_of[route] = line.mode == Mode::metro ? &line : nullptr;
  }
  std::vector<std::set<int>> routes_at(timetable.platforms.size());
  for (const Run& run : timetable.runs) {
    if (line_of[run.route] == nullptr) continue;
    for (const Call& call : run.calls) {
      routes_at[call.platform].insert(run.route);
      if (const int parent = timetable.platforms[call.platform].parent; parent >= 0)
        routes_at[parent].insert(run.route);
    }
  }
  Grid table{{"station", "from_line", "to_line", "walk_seconds"}};
  for (const Walk& walk : timetable.walks) {
    const std::size_t before = table.size();
    const bool within_station = stations.of[walk.from] >= 0 && stations.of[walk.from] == stations.of[walk.to];
    for (const int from : routes_at[walk.from]) {
      for (const int to : routes_at[walk.to]) {
        const bool applies =
            (walk.from_route < 0 || walk.from_route == from) && (walk.to_route < 0 || walk.to_route == to);
        if (applies && line_of[from] != line_of[to] && within_station)
          table.push_back({stations.names[stations.of[walk.from]], line_of[from]->name, line_of[to]->name,
                           rounded(walk.seconds)});
      }
    }
    if (table.size() == before) account.ignore("the transfer is not between rail lines within a station");
  }
  return table;
}

/// A direction's main pattern is `0` or `1`, and its branches are `0/2`, `0/3` and so on.
Grid bus_stops_table(const Timetable& timetable, const std::vector<TransitLine>& lines) {
  std::map<std::string, std::set<std::string>> names_by_id;
  for (const Platform& stop : timetable.platforms) names_by_id[stop.id].insert(stop.name);
  Grid table{{"line", "direction", "sequence", "station", "stop_id", "lat", "lon"}};
  for (const TransitLine& line : lines) {
    if (line.mode != Mode::bus) continue;
    int branches[2] = {};
    for (const Pattern& pattern : line.patterns) {
      const int branch = ++branches[pattern.direction];
      const std::string direction =
          branch == 1 ? std::to_string(pattern.direction) : fmt::format("{}/{}", pattern.direction, branch);
      for (std::size_t i = 0; i < pattern.places.size(); ++i) {
        const Platform& stop = timetable.platforms[pattern.places[i]];
        const std::string id =
            names_by_id[stop.id].size() > 1 ? timetable.feeds[stop.feed] + ":" + stop.id : stop.id;
        table.push_back({line.name, direction, std::to_string(i + 1), stop.name, id,
                         degrees(stop.position.lat), degrees(stop.position.lon)});
      }
    }
  }
  return table;
}

using NamesById = std::map<std::string, std::set<std::string>>;

/// If one thing's id is another's name, nothing tells which of the two the records give.
void add_names(Value of, const NamesById& names, Rows& rows) {
  for (const auto& [id, its_names] : names) {
    for (const std::string& name : its_names) {
      if (names.contains(name) && !names.at(name).contains(name)) return;
    }
  }
  for (const auto& [id, its_names] : names) {
    if (its_names.size() > 1 || its_names.contains(id)) continue;
    rows.values[0].push_back(of);
    rows.values[1].push_back(rows.texts.add(id));
    rows.values[2].push_back(rows.texts.add(*its_names.begin()));
    ++rows.size;
  }
}

}  // namespace

Feeds::Feeds(std::vector<Layout> layouts) : layouts_(std::move(layouts)) {}

std::vector<std::string> Feeds::inputs() const {
  Harvest harvest;
  const Timetable timetable = read_timetable(layouts_, harvest, true);
  const auto has = [&](Mode mode) { return std::ranges::count(timetable.routes, mode, &Route::mode) > 0; };
  std::vector<std::string> inputs;
  if (has(Mode::metro)) inputs = {"network", "transfers"};
  if (has(Mode::bus)) inputs.emplace_back("bus_stops");
  if (inputs.empty())
    throw InputError("gtfs: routes.txt has no route_type of a railway, a metro, a tram or a bus");
  return inputs;
}

void Feeds::read() {
  if (harvest_) return;
  Harvest harvest{Rows(input_schema("gtfs"))};
  const Timetable timetable = read_timetable(layouts_, harvest, false);
  const Stations stations(timetable);
  const std::vector<TransitLine> lines = find_lines(timetable, stations);
  tables_["network"] = network_table(timetable, stations, lines);
  tables_["transfers"] = transfers_table(timetable, stations, lines, harvest.account);
  tables_["bus_stops"] = bus_stops_table(timetable, lines);

  NamesById stops;
  for (std::size_t place = 0; place < timetable.platforms.size(); ++place) {
    const Platform& platform = timetable.platforms[place];
    stops[platform.id].insert(stations.of[place] >= 0 ? stations.names[stations.of[place]] : platform.name);
  }
  NamesById routes;
  for (const TransitLine& line : lines) {
    for (const int route : line.routes) routes[timetable.routes[route].id].insert(line.name);
  }
  add_names(0, stops, harvest.rows);
  add_names(1, routes, harvest.rows);
  harvest_ = std::move(harvest);
}

const Grid& Feeds::table(const std::string& input) {
  read();
  return tables_.at(input);
}

void Feeds::harvest(Harvest& into) {
  read();
  into = *harvest_;
}

}  // namespace fareflow::input::gtfs
