#pragma once

#include <string>
#include <vector>

#include "input/gtfs/timetable.hpp"

namespace fareflow::input::gtfs {

/// Rail platforms of one parent, or of one name and close together, are one station.
struct Stations {
  explicit Stations(const Timetable& timetable);

  std::vector<int> of;             ///< by platform: the one that stands for its station, or -1
  std::vector<std::string> names;  ///< by that one
};

/// The runs of a line that call at the same places.
struct Pattern {
  std::vector<int> places;  ///< stations of a rail line, platforms of a bus line
  int direction = -1;
  double runs = 0;  ///< on the line's busiest day
  Seconds first_start = std::numeric_limits<Seconds>::max();
  Seconds last_start = 0;
  std::vector<double> run_seconds;  ///< from the place before; NaN if no run tells
  double headway_seconds = kNoNumber;
};

/// The routes of one agency, mode and name.
struct TransitLine {
  std::string name;
  Mode mode;
  std::vector<int> routes;
  std::vector<Pattern> patterns;  ///< by direction, the main one first
};

std::vector<TransitLine> find_lines(const Timetable& timetable, const Stations& stations);

}  // namespace fareflow::input::gtfs
