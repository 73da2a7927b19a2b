#include "metro/routes/route_sets.hpp"

#include <cmath>

namespace fareflow::metro {

void RouteSets::add_route(const RouteFacts& route, std::span<const network::SectionId> path) {
  facts.push_back(route);
  sections.insert(sections.end(), path.begin(), path.end());
  section_starts.push_back(sections.size());
}

void RouteSets::copy_pair(const RouteSets& other, const Pair& pair) {
  pairs.push_back({pair.origin, pair.destination, facts.size(), pair.size});
  for (std::size_t route = pair.first; route < pair.first + pair.size; ++route) {
    add_route(other.facts[route], other.path(route));
  }
}

void RouteExamples::copy_pair(const RouteExamples& other, const Pair& pair) {
  sets.copy_pair(other.sets, pair);
  shares.insert(shares.end(), pair.of(other.shares).begin(), pair.of(other.shares).end());
}

RouteSetBuilder::RouteSetBuilder(const RouteContext& context)
    : context_(&context), finder_(*context.graph, context.search), users_(context.graph->sections().size()) {}

bool RouteSetBuilder::add(Station origin, Station destination, RouteSets& sets) {
  if (origin != origin_) finder_.start_from(origin_ = origin);
  const auto routes = finder_.routes_to(destination);
  if (routes.empty()) return false;
  const auto count_users = [&](int step) {
    for (const network::Route& route : routes) {
      for (const network::SectionId id : route.sections) users_[index(id)] += step;
    }
  };
  sets.pairs.push_back({origin, destination, sets.facts.size(), routes.size()});
  count_users(1);
  for (const network::Route& route : routes) {
    double own_seconds = 0, crowded_seconds = 0;
    for (const network::SectionId id : route.sections) {
      const double seconds = context_->graph->section(id).run_seconds;
      own_seconds += seconds / users_[index(id)];
      crowded_seconds += context_->crowding.empty() ? seconds : seconds * context_->crowding[index(id)];
    }
    sets.add_route({route.cost_seconds / kMinute, route.run_seconds / kMinute, route.walk_seconds / kMinute,
                    route.wait_seconds / kMinute, static_cast<double>(route.changes), route.metres / 1000,
                    static_cast<double>(route.sections.size()), crowded_seconds / kMinute,
                    std::log(own_seconds / route.run_seconds)},
                   route.sections);
  }
  count_users(-1);
  return true;
}

RouteSets RouteSetBuilder::from(Station origin) {
  RouteSets sets;
  for (const Station destination : context_->graph->stations()) add(origin, destination, sets);
  return sets;
}

}  // namespace fareflow::metro
