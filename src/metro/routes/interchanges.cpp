#include "metro/routes/interchanges.hpp"

#include <algorithm>

namespace fareflow::metro {

Interchanges::Interchanges(const network::MetroGraph& graph)
    : graph_(&graph), by_turn_(graph.turn_count(), -1) {
  std::vector<std::pair<Interchange, std::size_t>> changes;
  for (const Station station : graph.stations()) {
    for (const std::int32_t place : graph.arriving(station)) {
      const network::SectionId from{place};
      for (const network::SectionId to : graph.leaving(station)) {
        if (!graph.turn(from, to).change) continue;
        changes.push_back(
            {{station, graph.section(from).line, graph.section(to).line}, graph.turn_place(from, to)});
      }
    }
  }
  std::ranges::sort(changes);
  for (const auto& [interchange, turn] : changes) {
    if (all_.empty() || all_.back() != interchange) all_.push_back(interchange);
    by_turn_[turn] = static_cast<std::int32_t>(all_.size()) - 1;
  }
}

}  // namespace fareflow::metro
