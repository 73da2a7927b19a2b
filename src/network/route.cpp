#include "network/route.hpp"

namespace fareflow::network {

Route measure_route(const MetroGraph& graph, std::span<const SectionId> sections) {
  Route route{sections};
  SectionId before = SectionId::none;
  for (const SectionId id : sections) {
    const Section& section = graph.section(id);
    route.run_seconds += section.run_seconds;
    route.metres += section.metres;
    if (before == SectionId::none) {
      route.wait_seconds += section.headway_seconds / 2;
    } else if (const Turn& turn = graph.turn(before, id); turn.change) {
      route.wait_seconds += section.headway_seconds / 2;
      route.walk_seconds += turn.walk_seconds;
      ++route.changes;
    }
    before = id;
  }
  return route;
}

std::vector<Station> stations_of(const MetroGraph& graph, const Route& route) {
  std::vector<Station> stations;
  if (route.sections.empty()) return stations;
  stations.push_back(graph.section(route.sections.front()).from);
  for (const SectionId id : route.sections) stations.push_back(graph.section(id).to);
  return stations;
}

}  // namespace fareflow::network
