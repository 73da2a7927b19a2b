#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/matrix.hpp"
#include "network/route_finder.hpp"

namespace fareflow::metro {

/// What a rider may weigh about a route.
struct RouteFacts {
  double cost_minutes = 0;  ///< as the search weighs it
  double run_minutes = 0;
  double walk_minutes = 0;
  double wait_minutes = 0;
  double changes = 0;
  double kilometres = 0;
  double sections = 0;
  double crowded_minutes = 0;  ///< riding minutes, each times its section's crowding
  double log_path_size = 0;    ///< 0 for a route that shares no section with the pair's others, else less

  double minutes() const { return run_minutes + walk_minutes + wait_minutes; }
};

/// A pair of stations with the places of its routes, the cheapest first.
struct Pair {
  Station origin = Station::none;
  Station destination = Station::none;
  std::size_t first = 0;
  std::size_t size = 0;

  /// The pair's part of an array with a value for each route.
  template <class Values>
  auto of(Values& values) const {
    return std::span(values).subspan(first, size);
  }
};

/// The candidate routes of some pairs. Each pair has at least one.
struct RouteSets {
  std::vector<Pair> pairs;
  std::vector<RouteFacts> facts;
  std::vector<network::SectionId> sections;
  std::vector<std::size_t> section_starts{0};

  std::span<const network::SectionId> path(std::size_t route) const {
    return std::span(sections).subspan(section_starts[route],
                                       section_starts[route + 1] - section_starts[route]);
  }
  void add_route(const RouteFacts& route, std::span<const network::SectionId> path);
  /// Appends one of `other`'s pairs.
  void copy_pair(const RouteSets& other, const Pair& pair);
};

/// About what the routes of all pairs take as tables: each path is as long as the network is wide.
inline double route_table_bytes(std::size_t stations) {
  constexpr double kBytesPerStationPassed = 50;
  return std::pow(static_cast<double>(stations), 2.5) * kBytesPerStationPassed;
}

/// Everything about a network that route choice depends on.
struct RouteContext {
  const network::MetroGraph* graph = nullptr;
  network::RouteSettings search;
  std::vector<double> crowding;  ///< by section, see crowding.hpp; empty if unknown
  Matrix memberships;            ///< of the station types, with a row for each code up to the graph's limit
};

class RouteSetBuilder {
 public:
  /// The context must outlive the builder.
  explicit RouteSetBuilder(const RouteContext& context);

  /// False, with nothing added, if the pair has no route. Pairs of one origin should come together.
  bool add(Station origin, Station destination, RouteSets& sets);
  /// Every destination that can be reached.
  RouteSets from(Station origin);

 private:
  const RouteContext* context_;
  network::RouteFinder finder_;
  Station origin_ = Station::none;
  std::vector<std::int32_t> users_;  ///< by section: routes of the current pair
};

/// Pairs with what is known of their riders' choices.
struct RouteExamples {
  RouteSets sets;
  std::vector<double> shares;  ///< by route; each pair's sum to 1

  void copy_pair(const RouteExamples& other, const Pair& pair);
};

}  // namespace fareflow::metro
