#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/records.hpp"
#include "input/converter.hpp"

namespace fareflow::input::gtfs {

// What the feeds say, together. Each refers to others by their places here; -1 is none.

struct Platform {
  std::string id;
  std::string name;
  Position position;
  int feed = 0;
  int parent = -1;
};

struct Route {
  std::string id;
  std::string name;
  std::string agency;  ///< or the feed's name
  int feed = 0;
  std::optional<Mode> mode;  ///< none for a ferry, a cable car or a taxi
};

struct Call {
  std::int64_t sequence;
  int platform;
  float arrival;  ///< seconds from the start of the service day; NaN where the feed is silent
  float departure;
};

struct Frequency {
  Seconds start;
  Seconds end;
  Seconds headway;
};

struct Run {
  int route = 0;
  int service = 0;
  int direction = -1;
  std::vector<Call> calls;
  std::vector<Frequency> frequencies;
};

struct Walk {
  int from = 0;
  int to = 0;
  int from_route = -1;
  int to_route = -1;
  double seconds = 0;
};

struct Timetable {
  std::vector<std::string> feeds;
  std::vector<Platform> platforms;  ///< every row of stops.txt
  std::vector<Route> routes;
  std::vector<Run> runs;  ///< trips.txt
  std::vector<std::vector<Day>> service_days;
  std::vector<Walk> walks;
};

/// Accounts for every row in `harvest`.
Timetable read_timetable(const std::vector<Layout>& layouts, Harvest& harvest, bool routes_only);

}  // namespace fareflow::input::gtfs
