#pragma once

#include <span>
#include <vector>

#include "network/roads/arc_queue.hpp"
#include "network/roads/kerbs.hpp"
#include "network/roads/turn_graph.hpp"

namespace fareflow::network {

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

/// Finds quickest ways by A* over arcs, so that turns have a cost. All kerbs must have a passing.
class Router {
 public:
  Router(const RoadGraph& roads, const TurnGraph& turns);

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
    bool queued;
  };

  /// Begins a search. What it finds on the way to one target serves the next.
  void set_out(std::vector<Start> starts);
  void aim_at(const Kerb& kerb);
  /// Searches on until the quickest way to each of the aim's passings is known, or only to the best of them.
  void search(const Kerb& kerb, bool each);
  void enqueue(Arc arc);
  /// `seconds` are those at the arc's end.
  void go_on(Arc arc, float seconds, std::int32_t before);
  Arrival retrace(Passing target) const;
  float seconds_for(Arc arc, float metres) const { return metres / roads_.link(arc).metres_per_second; }

  const RoadGraph& roads_;
  const TurnGraph& turns_;
  std::vector<Start> starts_;
  std::vector<Visit> visits_;  ///< by arc
  std::vector<Arc> visited_;
  std::vector<Arc> frontier_;
  ArcQueue queue_;  ///< by the least seconds in which each can lead to the aim
  TurnGraph::Bearings aim_{};
};

/// Appends the positions along a stretch, but none that repeats the one before.
void append_course(const RoadGraph& roads, const Stretch& stretch, std::vector<Position>& course);

}  // namespace fareflow::network
