#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "bus/routes/route.hpp"

namespace fareflow::bus {

/// A route both ways.
struct Services {
  Services(const Route& route, Seconds dwell_seconds);

  std::array<std::vector<Group>, 2> stops;
  RoundTrip legs;
  std::array<std::vector<Seconds>, 2> times;  ///< from the run's start
};

/// What a route's riders add up to. All are whole numbers, so sums do not depend on their order.
struct Ridership {
  std::int64_t riders = 0;
  std::vector<std::int64_t> boardings;  ///< by stop of the morning
  std::vector<std::int64_t> alightings;
  /// By service: how many riders would like the run to start in each minute of the service day.
  std::array<std::map<int, std::int64_t>, 2> wishes;
  std::int64_t timed = 0;  ///< riders whose journey today has a known duration
  std::int64_t saved_seconds = 0;

  /// A rider wishes to reach work when they do now, and to leave it when they do now.
  void add(const Commute& commute, const Seat& seat, const Services& services, Seconds day_start);
  void add(const Ridership& other);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & riders & boardings & alightings & wishes & timed & saved_seconds;
  }
};

struct Departures {
  std::vector<Seconds> starts;  ///< by bus, from the midnight before the service day
  double shifted_minutes = 0;   ///< the mean distance from a rider's wish to their bus
};

/// Gives each bus an equal share of the riders, in the order of their wishes, and starts it at their middle
/// one. Without wishes, all start at `otherwise`.
Departures plan_departures(const std::map<int, std::int64_t>& wishes, std::int64_t buses, Seconds otherwise);

/// A part of a run on one street of the dual graph.
struct StreetUse {
  int street;
  double metres;
};

std::vector<StreetUse> streets_used(std::span<const Leg> legs, const network::StreetGraph& streets);

}  // namespace fareflow::bus
