#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "network/roads/kerbs.hpp"

namespace fareflow::network {

struct TurnCosts {
  float turn_seconds = 15;     ///< of more than 45 degrees
  float u_turn_seconds = 180;  ///< of more than 150
};

/// The turns that lead from each connected arc into the next, and a bound on the time between any two arcs.
class TurnGraph {
 public:
  static constexpr std::size_t kLandmarks = 8;
  using Floats = float __attribute__((vector_size(4 * sizeof(float))));
  /// Of an arc's start, for each landmark: the seconds to it, and the seconds from it, negated.
  struct alignas(64) Bearings : std::array<Floats, kLandmarks / 2> {};
  struct Turn {
    Arc arc;
    float seconds;
  };

  TurnGraph() = default;
  TurnGraph(const RoadGraph& roads, TurnCosts costs);

  std::size_t arcs() const { return seconds_.size(); }
  /// From its start to its end.
  float seconds(Arc arc) const { return seconds_[static_cast<std::size_t>(arc)]; }
  std::span<const Turn> turns_from(Arc arc) const { return onward_[arc]; }

  /// Bearings that stand for whichever of the passings is nearest.
  Bearings aim_at(std::span<const Passing> passings) const;
  /// No way from the arc's start to the aim is quicker, or it would be a short cut to or from a landmark
  /// (Goldberg and Harrelson). Unlike a straight line at top speed, that knows of slow roads and of rivers.
  float least_seconds(Arc from, const Bearings& aim) const {
    const Bearings& own = bearings_[static_cast<std::size_t>(from)];
    Floats most{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < own.size(); ++i) most = larger(most, own[i] - aim[i]);
    most = larger(most, Floats{most[2], most[3], most[0], most[1]});
    return larger(most, Floats{most[1], most[0], most[3], most[2]})[0];
  }

 private:
  struct Lists {
    std::vector<Turn> turns;
    std::vector<std::uint32_t> starts{0};

    std::span<const Turn> operator[](Arc arc) const {
      const auto place = static_cast<std::size_t>(arc);
      return {turns.data() + starts[place], turns.data() + starts[place + 1]};
    }
  };

  static Floats larger(Floats a, Floats b) { return a > b ? a : b; }
  /// With `backwards`, each arc's list has the turns that lead into it.
  static Lists list_turns(const RoadGraph& roads, TurnCosts costs, bool backwards);
  std::vector<float> seconds_from(Arc landmark, const Lists& lists, bool backwards) const;

  std::vector<float> seconds_;
  Lists onward_;
  std::vector<Bearings> bearings_;
};

}  // namespace fareflow::network
