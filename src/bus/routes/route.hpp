#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bus/routes/demand.hpp"
#include "bus/routes/roadway.hpp"
#include "core/share_out.hpp"
#include "learn/neighbours.hpp"

namespace fareflow::bus {

/// Where a rider boards and alights, as places among a route's stops.
struct Seat {
  int route = 0;
  int board = 0;
  int alight = 0;
  float walk_metres = 0;  ///< at both ends together
};

/// A custom route as it runs in the morning.
struct Route {
  std::vector<Group> stops;  ///< the pick-ups, then the drop-offs
  int pickups = 0;
  std::vector<Point> points;
  std::vector<float> along_metres;  ///< in straight hops
  /// By pick-up and stop: the ride on the road is too long, against the direct road between the two.
  std::vector<bool> too_long;
  RoundTrip legs;

  bool allows(int board, int alight, float longest_metres) const {
    return !too_long[board * stops.size() + alight] &&
           along_metres[alight] - along_metres[board] <= longest_metres;
  }
  /// The pair of stops with the least walking that keeps within the limits, if any.
  std::optional<Seat> seat(Point home, Point work, const RouteSettings& settings) const;
};

/// A draft's stops in the order of travel, and the road's lengths between them if there are roads.
struct SurveyedDraft {
  std::vector<Group> stops;
  int pickups = 0;
  std::vector<std::vector<float>> road_metres;  ///< from each stop to each; 0 from a drop-off to a pick-up
  std::vector<std::int32_t> flows;              ///< that could walk to and from some of the stops

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & stops & pickups & road_metres & flows;
  }
};

/// It leaves out the stops that none of the flows could use, so there may be none.
SurveyedDraft survey(const Draft& draft, std::span<const Group> sites, std::span<const CommuteFlow> flows,
                     const StopMap& map, Driver& driver, const RouteSettings& settings);

/// Puts the drafts on the road, in turn: orders their stops for the one-way streets, and leaves out the stops
/// and routes at which nobody of `flows` would board or alight.
std::vector<Route> lay_routes(std::span<const SurveyedDraft> drafts, std::span<const CommuteFlow> flows,
                              const StopMap& map, Driver& driver, const RouteSettings& settings,
                              const ShareOut<RoundTrip>& share_out);

/// Gives each commuter a seat on the first route that serves them.
class Seater {
 public:
  Seater(std::span<const Route> routes, const RouteSettings& settings);

  std::optional<Seat> seat(const Commute& commute);

 private:
  std::span<const Route> routes_;
  RouteSettings settings_;
  Neighbours pickups_;
  std::vector<int> route_of_;  ///< by pick-up
  std::vector<std::int32_t> near_;
};

}  // namespace fareflow::bus
