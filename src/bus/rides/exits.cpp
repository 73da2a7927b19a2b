#include "bus/rides/exits.hpp"

#include <bit>
#include <cstring>
#include <limits>

namespace fareflow::bus {
namespace {

constexpr float kFar = std::numeric_limits<float>::max();

template <class Vector, class Value>
Vector load_lanes(const std::vector<Value>& values, std::size_t first) {
  Vector lanes;
  std::memcpy(&lanes, &values[first], sizeof lanes);
  return lanes;
}

}  // namespace

Exits::Exits(const StopMap& map, const UsualRides& usual)
    : map_(map), stops_{.usual = usual.by_stop}, by_length_(usual.by_length) {
  float along = 0;
  for (const LineStop stop : StopRange{0, static_cast<std::int32_t>(map.size())}.stops()) {
    stops_.x.push_back(map.point(stop).x);
    stops_.y.push_back(map.point(stop).y);
    stops_.along_metres.push_back(along);
    stops_.group.push_back(map.group(stop));
    const StopRange after = map.after(stop);
    along = after.size() == 0 ? 0 : along + metres(map.point(stop), map.point(LineStop{after.first}));
  }
  for (std::vector<float>* field : {&stops_.x, &stops_.y, &stops_.along_metres, &stops_.usual})
    field->resize(map.size() + kLanes);
  stops_.group.resize(map.size() + kLanes);
}

void Exits::clear() {
  used_ = 0;
  usual_sum_ = longest_metres_ = 0;
  least_ = {kFar, kFar};
  most_ = {-kFar, -kFar};
}

void Exits::add(LineStop from, StopRange stops) {
  if (const std::size_t needed = used_ + stops.size() / kLanes + 1; lanes_.size() < needed) {
    lanes_.resize(needed);
    contenders_.resize(needed * kLanes);
    near_chances_.resize(needed * kLanes);
  }
  const bool by_bus = static_cast<std::int32_t>(from) < map_.bus_stops().end;
  const auto own = static_cast<std::int32_t>(map_.group(from));
  const float start = stops_.along_metres[index(from)];
  const Floats none = Floats{} - kFar;
  Floats all{}, longest{}, west = none, south = none, east = none, north = none;
  Lanes* next = &lanes_[used_];
  for (std::int32_t to = stops.first; to < stops.end; to += kLanes) {
    const Integers real = Integers{0, 1, 2, 3} < stops.end - to;
    const auto x = load_lanes<Floats>(stops_.x, to), y = load_lanes<Floats>(stops_.y, to);
    Floats length = load_lanes<Floats>(stops_.along_metres, to) - start;
    for (std::size_t lane = 0; !by_bus && lane < kLanes; ++lane)
      length[lane] = metres(map_.point(from), {x[lane], y[lane]});
    length = real ? length : Floats{};
    Integers step = __builtin_convertvector(length * (1 / UsualRides::kStepMetres), Integers);
    step = step < UsualRides::kLengths - 1 ? step : UsualRides::kLengths - 1;
    Floats usual = load_lanes<Floats>(stops_.usual, to) *
                   Floats{by_length_[step[0]], by_length_[step[1]], by_length_[step[2]], by_length_[step[3]]};
    usual = (real & (load_lanes<Integers>(stops_.group, to) != own)) ? usual : Floats{};
    *next++ = Lanes{.x = x, .y = y, .metres = length, .usual = usual, .from = from, .first_to = to};
    all += usual;
    longest = larger(longest, length);
    west = larger(west, real ? -x : none);
    south = larger(south, real ? -y : none);
    east = larger(east, real ? x : none);
    north = larger(north, real ? y : none);
  }
  used_ = next - lanes_.data();
  usual_sum_ += sum(all);
  longest_metres_ = std::max(longest_metres_, largest(longest));
  least_ = {std::min(least_.x, -largest(west)), std::min(least_.y, -largest(south))};
  most_ = {std::max(most_.x, largest(east)), std::max(most_.y, largest(north))};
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
    most = larger(lanes.whole, most);
  }
  const float least = kContender * largest(most);
  std::uint32_t* end = contenders_.data();
  for (std::uint32_t exit = 0; const Lanes& lanes : all) {
    const Integers contends = lanes.whole >= least;  // -1 where it holds
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      *end = exit++;
      end -= contends[lane];
    }
  }

  // The merit's bits, which are in its order, and then what prefers the earlier exit.
  std::uint64_t best = 0;
  for (const std::uint32_t exit : std::span(contenders_.data(), end)) {
    const Point at = point(exit);
    Floats near{};
    for (const Lanes& lanes : all)
      near += squared_metres(lanes, at) <= near_metres * near_metres ? lanes.whole : Floats{};
    const float merit = sum(near) + kExactMerit * all[exit / kLanes].whole[exit % kLanes];
    best = std::max(best, std::uint64_t{std::bit_cast<std::uint32_t>(merit)} << 32 | ~exit);
    near_chances_[exit] = sum(near);
  }
  const std::uint32_t exit = ~static_cast<std::uint32_t>(best);
  return {exit, std::min(near_chances_[exit], 1.0F)};
}

}  // namespace fareflow::bus
