#include "metro/routes/crowding.hpp"

#include <cmath>

#include "network/estimates.hpp"

namespace fareflow::metro {

std::vector<double> estimate_crowding(const network::MetroGraph& graph, std::span<const std::int64_t> trips) {
  network::RouteFinder finder(graph, {.max_routes = 1});
  const auto sections = graph.sections();
  std::vector<double> riders(sections.size());
  auto count = trips.begin();
  for (const Station origin : graph.stations()) {
    finder.start_from(origin);
    for (const Station destination : graph.stations()) {
      const std::int64_t pair_riders = *count++;
      if (pair_riders == 0) continue;
      for (const network::Route& route : finder.routes_to(destination)) {
        for (const network::SectionId id : route.sections) riders[index(id)] += pair_riders;
      }
    }
  }

  std::vector<double> capacities;
  for (const network::Section& section : sections) capacities.push_back(section.capacity);
  const double usual_capacity = network::median_or(capacities, 1);
  std::vector<double> crowding(sections.size());
  double ridden_seconds = 0, crowded_seconds = 0;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    // Lines between the same two stations share their riders.
    double together = 0, places_per_second = 0;
    for (const network::SectionId id : graph.leaving(sections[i].from)) {
      const network::Section& other = graph.section(id);
      if (other.to != sections[i].to) continue;
      together += riders[index(id)];
      places_per_second +=
          (std::isnan(other.capacity) ? usual_capacity : other.capacity) / other.headway_seconds;
    }
    crowding[i] = together / places_per_second;
    ridden_seconds += riders[i] * sections[i].run_seconds;
    crowded_seconds += riders[i] * sections[i].run_seconds * crowding[i];
  }
  if (ridden_seconds == 0) return {};
  for (double& value : crowding) value *= ridden_seconds / crowded_seconds;
  return crowding;
}

}  // namespace fareflow::metro
