#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "bus/stops/stop_map.hpp"

namespace fareflow::bus {

/// How readily riders of whom nothing is known make each ride.
struct UsualRides {
  static constexpr int kLengths = 64;
  static constexpr float kStepMetres = 500;

  static int step_of(float metres) {
    return std::min(static_cast<int>(metres * (1 / kStepMetres)), kLengths - 1);
  }

  std::array<float, kLengths> by_length{};
  std::vector<float> by_stop;  ///< at which they leave
};

/// The stops at which one ride may end, with the chance of each. Every boarding of a run passes through here,
/// so the sums take four stops at a time, without branches.
class Exits {
 public:
  struct Exit {
    LineStop from;
    LineStop to;
    float metres;
    float usual;   ///< its chance for a rider of whom nothing is known
    float chance;  ///< that a lead points to it
  };
  /// A bell around a point, over the rides of some lengths.
  struct Pull {
    Point target;
    float weight;
    float variance;  ///< in square metres, along each axis
    float reach_metres;
    float min_ride_metres;
    float max_ride_metres;
  };
  struct Choice {
    std::size_t exit;
    float near_chance;
  };

  Exits(const StopMap& map, const UsualRides& usual);

  void clear();
  /// A bus's stops must be those after `from`. Its own group gets no chance.
  void add(LineStop from, StopRange stops);

  bool empty() const { return usual_sum_ == 0; }
  /// With some gaps: what has no usual chance is no exit.
  std::size_t size() const { return used_ * kLanes; }
  Exit operator[](std::size_t exit) const {
    const Lanes& lanes = lanes_[exit / kLanes];
    const std::size_t lane = exit % kLanes;
    return {lanes.from, static_cast<LineStop>(lanes.first_to + lane), lanes.metres[lane],
            lanes.usual[lane] / usual_sum_, lanes.chance[lane]};
  }
  float longest_metres() const { return longest_metres_; }
  /// size() if none is within reach.
  std::size_t nearest(Point target, double reach_metres) const;

  /// False only if no exit is that near to the point.
  bool may_reach(Point target, float metres) const {
    return std::max(std::max(least_.x - target.x, target.x - most_.x),
                    std::max(least_.y - target.y, target.y - most_.y)) <= metres;
  }
  /// Returns the chance that it added.
  float pull(const Pull& pull);
  /// Scales the pulls' chances, and spreads `unseen` as usual. All should then add up to 1.
  Choice choose(float scale, float unseen, float near_metres);

 private:
  static constexpr std::size_t kLanes = 4;
  using Floats = float __attribute__((vector_size(kLanes * sizeof(float))));
  using Integers = std::int32_t __attribute__((vector_size(sizeof(Floats))));

  /// Consecutive stops.
  struct Lanes {
    Floats x, y, metres, usual, chance, whole;
    LineStop from;
    std::int32_t first_to;
  };
  /// The map's stops, field by field, with room to read a few past the last.
  struct Fields {
    std::vector<float> x, y;
    std::vector<float> along_metres;  ///< from the start of the line, in straight hops
    std::vector<Group> group;
    std::vector<float> usual;
  };

  static float sum(Floats values) { return (values[0] + values[1]) + (values[2] + values[3]); }
  static Floats larger(Floats a, Floats b) { return a > b ? a : b; }
  static float largest(Floats values) {
    return std::max(std::max(values[0], values[1]), std::max(values[2], values[3]));
  }
  static Floats squared_metres(const Lanes& lanes, Point to) {
    const Floats x = lanes.x - to.x, y = lanes.y - to.y;
    return x * x + y * y;
  }
  std::span<Lanes> used() { return {lanes_.data(), used_}; }
  Point point(std::size_t exit) const {
    return {lanes_[exit / kLanes].x[exit % kLanes], lanes_[exit / kLanes].y[exit % kLanes]};
  }

  const StopMap& map_;
  Fields stops_;
  std::array<float, UsualRides::kLengths> by_length_;
  std::vector<Lanes> lanes_;  ///< only grows
  std::size_t used_ = 0;
  std::vector<std::uint32_t> contenders_;
  std::vector<float> near_chances_;  ///< by exit
  float usual_sum_ = 0;
  float longest_metres_ = 0;
  Point least_;  ///< corners of a box around the exits
  Point most_;
};

}  // namespace fareflow::bus
