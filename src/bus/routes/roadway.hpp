#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "bus/stops/stop_map.hpp"
#include "network/roads/router.hpp"
#include "network/roads/streets.hpp"

namespace fareflow::bus {

struct DrivingSettings {
  double kerb_metres = 150;   ///< a stop further from a road gets no route
  double across_metres = 60;  ///< from a group's central stop to another at which its buses may halt
  double speed_kmh = 25;      ///< where neither a road's own speed nor its class is known
  double detour = 1.3;        ///< of a way that is not known, over the straight line
  Seconds dwell_seconds = 30;
  network::TurnCosts turns;
  network::StreetSettings streets;
};

enum class Ground { roads, bus_lines, straight_lines };
inline constexpr std::array<std::string_view, 3> kGroundNames{"roads", "bus_lines", "straight_lines"};

/// What new routes run on: the roads, else the hops of today's lines, else straight lines.
struct Roadway {
  /// If no stop lies near the roads, it does without them.
  Roadway(const StopMap& map, std::vector<network::RoadPiece> roads, const DrivingSettings& driving);

  /// Off the roads a bus can halt anywhere, and goes there in a straight line.
  bool reaches(Group group) const { return ground != Ground::roads || has_kerb(group); }
  bool has_kerb(Group group) const { return !kerbs[index(group)].passings.empty(); }

  DrivingSettings settings;
  Ground ground = Ground::roads;
  network::RoadGraph graph;
  network::TurnGraph turns;
  network::StreetGraph streets;      ///< of roads only
  std::vector<network::Kerb> kerbs;  ///< by group
};

/// From one stop of a run to the next, without the dwell.
struct Leg {
  network::Way way;  ///< with no stretches for a straight line
  std::vector<Position> course;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    std::array sizes{way.stretches.size(), course.size()};
    archive & sizes & way.metres & way.seconds;
    way.stretches.resize(sizes[0]);
    course.resize(sizes[1]);
    for (network::Stretch& stretch : way.stretches)
      archive & stretch.arc & stretch.from_metres & stretch.to_metres;
    for (Position& at : course) archive & at.lat & at.lon;
  }
};

enum Service : std::uint8_t { kMorning, kEvening };
/// By service. The evening calls at the same stops in reverse, on the roads that allow it.
using RoundTrip = std::array<std::vector<Leg>, 2>;

/// Seconds from leaving a run's first stop to reaching each, with a dwell at those between.
std::vector<Seconds> running_times(std::span<const Leg> legs, Seconds dwell_seconds);

class Driver {
 public:
  Driver(const StopMap& map, const Roadway& roadway);

  bool on_roads() const { return roadway_.ground == Ground::roads; }
  RoundTrip drive_both_ways(std::vector<Group> stops);
  /// Along the quickest roads. All stops must have kerbs.
  std::vector<float> metres_from(Group from, std::span<const Group> to);

 private:
  std::vector<Leg> drive(std::span<const Group> stops);
  std::vector<const network::Kerb*> kerbs_of(std::span<const Group> stops) const;

  const StopMap& map_;
  const Roadway& roadway_;
  network::Router router_;
};

}  // namespace fareflow::bus
