#include "bus/rides/exits.hpp"

#include <limits>

namespace fareflow::bus {

void Exits::clear() {
  ends_.clear();
  usual_sum_ = longest_metres_ = 0;
  constexpr float kFar = std::numeric_limits<float>::max();
  least_ = {kFar, kFar};
  most_ = {-kFar, -kFar};
}

void Exits::add(LineStop from, StopRange stops) {
  std::size_t exit = size();
  ends_.resize(exit + stops.size());
  if (lanes_.size() < size() / kLanes + 1) lanes_.resize(size() / kLanes + 1);
  const bool by_bus = static_cast<std::int32_t>(from) < map_.bus_stops().end;
  const Group own = map_.group(from);
  const float start = map_.along_metres(from);
  float all = 0, longest = longest_metres_;
  Point least = least_, most = most_;
  for (const LineStop to : stops.stops()) {
    const Point at = map_.point(to);
    const float length = by_bus ? map_.along_metres(to) - start : metres(map_.point(from), at);
    const float usual =
        map_.group(to) == own ? 0 : usual_.by_stop[index(to)] * usual_.by_length[UsualRides::step_of(length)];
    Lanes& lanes = lanes_[exit / kLanes];
    const std::size_t lane = exit % kLanes;
    lanes.x[lane] = at.x;
    lanes.y[lane] = at.y;
    lanes.metres[lane] = length;
    lanes.usual[lane] = usual;
    ends_[exit++] = {from, to};
    all += usual;
    longest = std::max(longest, length);
    least = {std::min(least.x, at.x), std::min(least.y, at.y)};
    most = {std::max(most.x, at.x), std::max(most.y, at.y)};
  }
  for (; exit % kLanes != 0; ++exit) lanes_[exit / kLanes].usual[exit % kLanes] = 0;
  for (Lanes& lanes : used().subspan((size() - stops.size()) / kLanes)) lanes.chance = Floats{};
  usual_sum_ += all;
  longest_metres_ = longest;
  least_ = least;
  most_ = most;
}

Exits::Exit Exits::operator[](std::size_t exit) const {
  const Lanes& lanes = lanes_[exit / kLanes];
  const std::size_t lane = exit % kLanes;
  return {ends_[exit].from, ends_[exit].to, lanes.metres[lane], lanes.usual[lane] / usual_sum_,
          lanes.chance[lane]};
}

std::size_t Exits::nearest(Point target, double reach_metres) const {
  std::size_t best = size();
  for (std::size_t exit = size(); exit-- > 0;) {
    const float away = metres(point(exit), target);
    if (away > reach_metres || lanes_[exit / kLanes].usual[exit % kLanes] == 0) continue;
    reach_metres = away;
    best = exit;
  }
  return best;
}

float Exits::pull(const Pull& pull) {
  const float squared_reach = pull.reach_metres * pull.reach_metres;
  const float scale = 0.25F / pull.variance;
  Floats added{};
  for (Lanes& lanes : used()) {
    const Floats squared = squared_metres(lanes, pull.target);
    // It has longer tails than the normal bell, and is cheaper.
    const Floats base = 1 + squared * scale, fall = base * base;
    const auto counts = (squared <= squared_reach) & (lanes.usual > 0) &
                        (lanes.metres >= pull.min_ride_metres) & (lanes.metres <= pull.max_ride_metres);
    const Floats chance = counts ? pull.weight / (fall * fall) : Floats{};
    lanes.chance += chance;
    added += chance;
  }
  return sum(added);
}

// The likeliest stop may have likely neighbours that are too far off to count, while a stop between them is
// near to all.
Exits::Choice Exits::choose(float scale, float unseen, float near_metres) {
  constexpr float kContender = 0.3F;   // of the likeliest stop's chance, without which none is the answer
  constexpr float kExactMerit = 0.4F;  // of naming the very stop, on top of naming one near it
  const std::span<Lanes> all = used();
  const float usual_scale = unseen / usual_sum_;
  Floats most{};
  for (Lanes& lanes : all) {
    lanes.chance *= scale;
    lanes.whole = lanes.chance + lanes.usual * usual_scale;
    most = lanes.whole > most ? lanes.whole : most;
  }
  const float least = kContender * std::max({most[0], most[1], most[2], most[3]});

  Choice best{};
  float best_merit = -1;
  for (std::size_t exit = 0; exit < size(); ++exit) {
    const float own = all[exit / kLanes].whole[exit % kLanes];
    if (own < least) continue;
    const Point at = point(exit);
    Floats near{};
    for (const Lanes& lanes : all)
      near += squared_metres(lanes, at) <= near_metres * near_metres ? lanes.whole : Floats{};
    const float merit = sum(near) + kExactMerit * own;
    if (merit <= best_merit) continue;
    best_merit = merit;
    best = {exit, std::min(sum(near), 1.0F)};
  }
  return best;
}

}  // namespace fareflow::bus
