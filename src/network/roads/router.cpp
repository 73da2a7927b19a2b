#include "network/roads/router.hpp"

#include <algorithm>
#include <limits>

#include "core/codes.hpp"

namespace fareflow::network {
namespace {

constexpr float kUnreached = std::numeric_limits<float>::infinity();
constexpr float kTurnCosine = 0.707F;
constexpr float kUTurnCosine = -0.866F;

Position position_along(std::span<const Bend> bends, float metres) {
  const auto next = std::ranges::lower_bound(bends.subspan(1, bends.size() - 2), metres, {}, &Bend::metres);
  const Bend &from = next[-1], &to = *next;
  if (metres <= from.metres || metres >= to.metres) return (metres <= from.metres ? from : to).position;
  const double share = (metres - from.metres) / (to.metres - from.metres);
  const auto between = [&](double a, double b) { return std::round(std::lerp(a, b, share) * 1e7) / 1e7; };
  return {between(from.position.lat, to.position.lat), between(from.position.lon, to.position.lon)};
}

}  // namespace

Router::Router(const RoadGraph& roads, TurnCosts costs)
    : roads_(roads),
      costs_(costs),
      visits_(2 * roads.links().size(), {kUnreached, 0}),
      wanted_(visits_.size()) {
  constexpr float kMapError = 0.97F;  // the plane may show a length a little too long
  for (const Link& link : roads.links()) {
    arc_starts_.push_back(roads.bends(link).front().point);
    arc_starts_.push_back(roads.bends(link).back().point);
    least_pace_ = std::min(least_pace_, kMapError / link.metres_per_second);
  }
}

void Router::aim_at(std::span<const Passing> targets) {
  aim_ = {0, 0};
  aim_metres_ = 0;
  for (const Passing& target : targets)
    aim_ = aim_ + arc_starts_[index(target.arc)] * (1.0F / targets.size());
  for (const Passing& target : targets)
    aim_metres_ = std::max(aim_metres_, metres(aim_, arc_starts_[index(target.arc)]));
}

float Router::least_seconds(Arc arc) const {
  return std::max(metres(arc_starts_[index(arc)], aim_) - aim_metres_, 0.0F) * least_pace_;
}

void Router::go_on(Arc arc, float from_metres, float seconds, std::int32_t before) {
  seconds += seconds_for(arc, roads_.link(arc).metres - from_metres);
  for (const Arc next : roads_.arcs_from(roads_.end_of(arc))) {
    if (!roads_.allows(next) || !roads_.link(next).connected) continue;
    const float straightness = roads_.straightness(arc, next);
    const float then = seconds + (straightness < kUTurnCosine  ? costs_.u_turn_seconds
                                  : straightness < kTurnCosine ? costs_.turn_seconds
                                                               : 0);
    Visit& visit = visits_[index(next)];
    if (then >= visit.seconds) continue;
    if (visit.seconds == kUnreached) visited_.push_back(static_cast<std::int32_t>(next));
    visit = {then, before};
    heap_.emplace_back(then + least_seconds(next), static_cast<std::int32_t>(next));
    std::ranges::push_heap(heap_, std::greater{});
  }
}

std::vector<Router::Arrival> Router::search(std::span<const Start> starts, std::span<const Passing> targets) {
  for (const std::int32_t arc : visited_) visits_[arc].seconds = kUnreached;
  visited_.clear();
  heap_.clear();
  aim_at(targets);
  std::size_t wanted = 0;
  for (const Passing& target : targets) {
    wanted += wanted_[index(target.arc)] ? 0 : 1;
    wanted_[index(target.arc)] = true;
  }
  for (std::int32_t start = 0; start < std::ssize(starts); ++start)
    go_on(starts[start].passing.arc, starts[start].passing.metres, starts[start].seconds, -1 - start);
  // Every connected arc can be reached from every other, so the heap lasts.
  while (wanted > 0) {
    std::ranges::pop_heap(heap_, std::greater{});
    const auto [hoped, arc] = heap_.back();
    heap_.pop_back();
    const float seconds = visits_[arc].seconds;
    if (hoped > seconds + least_seconds(static_cast<Arc>(arc))) continue;
    wanted -= wanted_[arc] ? 1 : 0;
    wanted_[arc] = false;
    go_on(static_cast<Arc>(arc), 0, seconds, arc);
  }
  std::vector<Arrival> arrivals;
  arrivals.reserve(targets.size());
  for (const Passing& target : targets) arrivals.push_back(retrace(starts, target));
  return arrivals;
}

Router::Arrival Router::retrace(std::span<const Start> starts, Passing target) const {
  Arrival arrival{.seconds = visits_[index(target.arc)].seconds + seconds_for(target.arc, target.metres)};
  std::vector<Stretch>& stretches = arrival.way.stretches;
  for (std::size_t start = 0; start < starts.size(); ++start) {
    const auto [arc, metres] = starts[start].passing;
    const float seconds = starts[start].seconds + seconds_for(arc, target.metres - metres);
    if (arc != target.arc || metres > target.metres || seconds > arrival.seconds) continue;
    arrival = {{{{arc, metres, target.metres}}}, seconds, start};
  }
  if (stretches.empty()) {
    stretches.push_back({target.arc, 0, target.metres});
    std::int32_t before = visits_[index(target.arc)].before;
    for (; before >= 0; before = visits_[before].before)
      stretches.push_back({static_cast<Arc>(before), 0, roads_.link(static_cast<Arc>(before)).metres});
    arrival.start = -1 - before;
    const auto [arc, metres] = starts[arrival.start].passing;
    stretches.push_back({arc, metres, roads_.link(arc).metres});
    std::ranges::reverse(stretches);
  }
  arrival.way.seconds = arrival.seconds - starts[arrival.start].seconds;
  for (const Stretch& stretch : stretches) arrival.way.metres += stretch.to_metres - stretch.from_metres;
  return arrival;
}

std::vector<Way> Router::ways_from(const Kerb& from, std::span<const Kerb* const> to) {
  std::vector<Start> starts;
  starts.reserve(from.passings.size());
  for (const Passing& passing : from.passings) starts.push_back({passing, 0});
  std::vector<Passing> targets;
  for (const Kerb* kerb : to) targets.insert(targets.end(), kerb->passings.begin(), kerb->passings.end());
  std::vector<Arrival> arrivals = search(starts, targets);
  std::vector<Way> ways;
  auto first = arrivals.begin();
  for (const Kerb* kerb : to) {
    const auto end = first + std::ssize(kerb->passings);
    ways.push_back(std::move(std::ranges::min_element(first, end, {}, &Arrival::seconds)->way));
    first = end;
  }
  return ways;
}

std::vector<Way> Router::run_past(std::span<const Kerb* const> kerbs) {
  // The best run to each passing of each kerb, from those of the kerb before.
  std::vector<std::vector<Arrival>> arrivals{std::vector<Arrival>(kerbs[0]->passings.size(), {{}, 0})};
  for (std::size_t i = 1; i < kerbs.size(); ++i) {
    std::vector<Start> starts;
    for (const Passing& passing : kerbs[i - 1]->passings)
      starts.push_back({passing, arrivals.back()[starts.size()].seconds});
    arrivals.push_back(search(starts, kerbs[i]->passings));
  }
  std::vector<Way> legs(kerbs.size() - 1);
  std::size_t passing =
      std::ranges::min_element(arrivals.back(), {}, &Arrival::seconds) - arrivals.back().begin();
  for (std::size_t leg = legs.size(); leg > 0; --leg) {
    legs[leg - 1] = std::move(arrivals[leg][passing].way);
    passing = arrivals[leg][passing].start;
  }
  return legs;
}

void append_course(const RoadGraph& roads, const Stretch& stretch, std::vector<Position>& course) {
  const auto append = [&](Position at) {
    if (course.empty() || distance_metres(course.back(), at) > 0.05) course.push_back(at);
  };
  const Link& link = roads.link(stretch.arc);
  const std::span<const Bend> bends = roads.bends(link);
  const bool backwards = runs_backwards(stretch.arc);
  const auto flipped = [&](float metres) { return backwards ? link.metres - metres : metres; };
  append(position_along(bends, flipped(stretch.from_metres)));
  for (std::size_t i = 0; i < bends.size(); ++i) {
    const Bend& bend = bends[backwards ? bends.size() - 1 - i : i];
    if (flipped(bend.metres) > stretch.from_metres && flipped(bend.metres) < stretch.to_metres)
      append(bend.position);
  }
  append(position_along(bends, flipped(stretch.to_metres)));
}

}  // namespace fareflow::network
