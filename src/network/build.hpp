#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "network/graph.hpp"

namespace fareflow::network {

/// A row of the `network` input. The run time, the length and `oneway` describe the way from the row before.
struct NetworkRow {
  Line line = Line::none;
  double sequence = 0;
  Station station = Station::none;
  double run_seconds = kNoNumber;
  double metres = kNoNumber;
  double headway_seconds = kNoNumber;
  double capacity = kNoNumber;
  Position position;
  std::int32_t branch = -1;  ///< any code; -1 for the main line
  bool oneway = false;
};

/// A row of the `transfers` input. It serves both ways unless the other way has a row too.
struct TransferRow {
  Station station = Station::none;
  Line from_line = Line::none;
  Line to_line = Line::none;
  double walk_seconds = kNoNumber;
};

struct GraphSettings {
  /// No train runs between these neighbours, in either direction.
  std::vector<std::pair<Station, Station>> closed;
  // Values of last resort, for a network that gives too few of its own to learn from.
  double stop_seconds = 50;  ///< lost in braking, dwelling and starting
  double metres_per_second = 16;
  double section_metres = 1300;
  double headway_seconds = 300;
  double walk_seconds = 120;
};

/// Rows may come in any order. Lines meet wherever they share a station.
///
/// A branch lists either a whole run or only its spur; trains run through between a spur and the line that it
/// starts or ends on. A spur that names no station of its line leaves from the row before it in `sequence`.
/// Throws InputError, with a name from `line_names`, if two stations have one place in a sequence.
MetroGraph build_graph(std::span<const NetworkRow> rows, std::span<const TransferRow> transfers = {},
                       const GraphSettings& settings = {}, std::span<const std::string> line_names = {});

}  // namespace fareflow::network
