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

}  // namespace fareflow::network
