#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bus/commuters/commuter.hpp"

namespace fareflow::bus {

enum class Designing { cover, tree };

struct RouteSettings {
  Designing method = Designing::cover;
  int count = 100;
  int max_pickups = 5;
  int max_dropoffs = 5;
  double walk_metres = 500;
  double max_detour = 1.4;
  double extra_metres = 2000;
  /// Commuters who leave home between these times are served.
  Seconds morning_from = 5 * kHour + 30 * kMinute;
  Seconds morning_until = 11 * kHour;
  /// How far, along each axis, a home or workplace that is known from one stop may lie from it.
  double doubt_metres = 250;
  /// Flows whose homes, workplaces or arrivals are this far apart have a similarity of 0.
  double unlike_metres = 2000;
  Seconds unlike_seconds = 4 * kHour;

  float longest_ride_metres(float direct_metres) const {
    return static_cast<float>(max_detour * direct_metres + extra_metres);
  }
  /// Someone who is seen only on the way home counts as working by day.
  bool is_for(const Commute& commute) const {
    const bool by_day =
        commute.outbound_time == kNoTime ||
        time_of_day(commute.outbound_time - morning_from) <= time_of_day(morning_until - morning_from);
    return commute.found() && by_day && commute.home.point.known() && commute.work.point.known();
  }
};

/// Commuters with one home and one workplace.
struct CommuteFlow {
  std::array<Point, 2> ends;
  std::array<std::int16_t, 2> stops{1, 1};  ///< from which each end was estimated
  std::int32_t arrival = 0;                 ///< the mean time of day
  std::int32_t riders = 1;
};

CommuteFlow flow_of(const Commute& commute, const RouteSettings& settings);
/// Merges the flows whose ends are equal, and sorts them.
std::vector<CommuteFlow> merge_flows(std::vector<CommuteFlow> flows);

/// A route's stops, as places in a list of sites. Each side runs outwards from the long leg between them, so
/// the pick-ups are against the order of travel.
struct Draft {
  std::array<std::vector<std::int32_t>, 2> sides;
  std::int64_t gain = 0;  ///< in Cover's units

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & sides & gain;
  }
};

}  // namespace fareflow::bus
