#pragma once

#include <span>
#include <vector>

#include "network/roads/kerbs.hpp"

namespace fareflow::network {

struct TurnCosts {
  float turn_seconds = 15;     ///< of more than 45 degrees
  float u_turn_seconds = 180;  ///< of more than 150
};

/// A part of an arc.
struct Stretch {
  Arc arc;
  float from_metres;
  float to_metres;
};

/// A way along the roads.
struct Way {
  std::vector<Stretch> stretches;
  float metres = 0;
  float seconds = 0;
};

/// Finds quickest ways by A* over arcs, so that turns have a cost. All kerbs must have a
/// passing.
class Router {
 public:
  Router(const RoadGraph& roads, TurnCosts costs);

  /// From one kerb to each of the others, leaving and arriving in whichever direction is best.
  std::vector<Way> ways_from(const Kerb& from, std::span<const Kerb* const> to);
  /// The legs of one run past all kerbs in turn. It leaves each in the direction in which it came.
  std::vector<Way> run_past(std::span<const Kerb* const> kerbs);

 private:
  struct Start {
    Passing passing;
    float seconds;
  };
  struct Arrival {
    Way way;
    float seconds;  ///< with those of its start
    std::size_t start = 0;
  };
  /// How an arc's start was reached.
  struct Visit {
    float seconds;
    std::int32_t before;  ///< an arc, or -1 - the number of a Start
  };

  std::vector<Arrival> search(std::span<const Start> starts, std::span<const Passing> targets);
  void aim_at(std::span<const Passing> targets);
  /// No way from the arc's start to a target is quicker.
  float least_seconds(Arc arc) const;
  void go_on(Arc arc, float from_metres, float seconds, std::int32_t before);
  Arrival retrace(std::span<const Start> starts, Passing target) const;
  float seconds_for(Arc arc, float metres) const { return metres / roads_.link(arc).metres_per_second; }

  const RoadGraph& roads_;
  TurnCosts costs_;
  std::vector<Visit> visits_;  ///< by arc
  std::vector<std::int32_t> visited_;
  std::vector<std::pair<float, std::int32_t>> heap_;
  std::vector<bool> wanted_;
  std::vector<Point> arc_starts_;
  float least_pace_ = 1;  ///< seconds for a metre
  Point aim_;             ///< the centre of a circle around the targets
  float aim_metres_ = 0;
};

/// Appends the positions along a stretch, but none that repeats the one before.
void append_course(const RoadGraph& roads, const Stretch& stretch, std::vector<Position>& course);

}  // namespace fareflow::network
