#pragma once

#include <span>
#include <vector>

#include "metro/routes/route_sets.hpp"

namespace fareflow::metro {

/// The time from a pair's first platform to its last, as the network and the route shares imply it.
/// Each wait is uniform over a headway, and a route's sum of waits is taken as normal.
class JourneyTimes {
 public:
  /// `shares` are the pair's own.
  void start_pair(const network::MetroGraph& graph, const RouteSets& sets, const Pair& pair,
                  std::span<const double> shares);

  double mean_seconds() const;
  /// The time within which `share` of the riders arrive, to the second.
  double percentile_seconds(double share) const;

 private:
  struct Component {
    double share, mean_seconds, deviation_seconds;
  };
  std::vector<Component> routes_;
};

}  // namespace fareflow::metro
