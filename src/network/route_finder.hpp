#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "network/route.hpp"

namespace fareflow::network {

/// What a route costs, in seconds of riding, and which routes are plausible.
struct RouteSettings {
  int max_routes = 5;
  double max_extra_seconds = 600;  ///< over the cheapest route
  double change_seconds = 240;     ///< the dislike of a change, on top of its walk and wait
  double walk_weight = 1;
  double wait_weight = 1;
  double section_seconds = 0;  ///< added for each section

  /// The one path with the fewest sections; of several, the cheapest.
  static RouteSettings fewest_sections() { return {.max_routes = 1, .section_seconds = 1e6}; }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & max_routes & max_extra_seconds & change_seconds & walk_weight & wait_weight & section_seconds;
  }
};

/// The cheapest routes from one origin to any destination. Routes that pass the same stations count as one,
/// ridden on its cheapest lines.
///
/// One Dijkstra search gives the cost from the origin to every section. Each route set is then an A* search
/// back from the destination, over paths of stations, with those costs as a nearly exact guide.
class RouteFinder {
 public:
  /// The graph must outlive the finder.
  explicit RouteFinder(const MetroGraph& graph, const RouteSettings& settings = {});

  void start_from(Station origin);
  /// Cheapest first, and valid until the next call. Empty if there is no way, or nowhere to go.
  std::span<const Route> routes_to(Station destination);
  /// Of the cheapest way, with no search; infinite if there is none.
  double cost_seconds_to(Station destination) const;

 private:
  /// One line on which the first section of a Tail can be ridden.
  struct Label {
    double cost_after;  ///< from the end of the section to the destination
    std::int32_t section;
    std::int32_t next;  ///< label, or -1
  };
  /// A path from `station` to the destination.
  struct Tail {
    Station station;
    std::int32_t rest;  ///< the tail that is one section shorter, or -1
    std::int32_t first_label, end_label;
  };
  /// A cost, and a section or a tail.
  using Queued = std::pair<double, std::int32_t>;

  void push(Queued item);
  Queued pop();
  void mark_stations(std::int32_t tail);
  Label label_before(std::int32_t section, const Tail& tail) const;
  Queued extend(std::int32_t tail, double limit);
  void keep_route(const Tail& tail, double cost);

  const MetroGraph* graph_;
  RouteSettings settings_;
  // Costs are whole seconds, so that sums are exact and ties fall the same way from either end.
  std::vector<double> ride_cost_, board_cost_, turn_cost_;
  Station origin_ = Station::none;
  std::vector<double> cost_through_;  ///< by section: from the origin to its end

  std::vector<Queued> queue_;
  std::vector<Tail> tails_;
  std::vector<Label> labels_;
  std::vector<std::int64_t> marks_;  ///< by station: equals mark_ if the current tail passes it
  std::int64_t mark_ = 0;
  std::vector<std::vector<SectionId>> paths_;
  std::vector<Route> routes_;
};

}  // namespace fareflow::network
