#pragma once

#include <span>
#include <vector>

#include "network/graph.hpp"

namespace fareflow::network {

/// A way between two stations that passes no station twice.
struct Route {
  std::span<const SectionId> sections;
  double cost_seconds = 0;  ///< as RouteSettings weighs it
  double run_seconds = 0;
  double walk_seconds = 0;  ///< at changes
  double wait_seconds = 0;  ///< half a headway for each train boarded
  double metres = 0;
  int changes = 0;
};

/// Sums everything but the cost.
Route measure_route(const MetroGraph& graph, std::span<const SectionId> sections);

/// The part of a route that is ridden on one train.
struct Leg {
  Line line;
  std::uint8_t direction;
  Station board;
  Station alight;
  std::span<const SectionId> sections;
};

/// Calls `visit(const Leg&)` in the order of travel.
template <class Visit>
void for_each_leg(const MetroGraph& graph, const Route& route, const Visit& visit) {
  const auto ids = route.sections;
  for (std::size_t first = 0, end = 1; end <= ids.size(); ++end) {
    if (end < ids.size() && !graph.turn(ids[end - 1], ids[end]).change) continue;
    const Section& start = graph.section(ids[first]);
    visit(Leg{start.line, start.direction, start.from, graph.section(ids[end - 1]).to,
              ids.subspan(first, end - first)});
    first = end;
  }
}

}  // namespace fareflow::network
