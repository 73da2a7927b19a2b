#include "network/roads/router.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/codes.hpp"

namespace fareflow::network {
namespace {

constexpr float kUnreached = std::numeric_limits<float>::infinity();

Position position_along(std::span<const Bend> bends, float metres) {
  const auto next = std::ranges::lower_bound(bends.subspan(1, bends.size() - 2), metres, {}, &Bend::metres);
  const Bend &from = next[-1], &to = *next;
  if (metres <= from.metres || metres >= to.metres) return (metres <= from.metres ? from : to).position;
  const double share = (metres - from.metres) / (to.metres - from.metres);
  const auto between = [&](double a, double b) { return std::round(std::lerp(a, b, share) * 1e7) / 1e7; };
  return {between(from.position.lat, to.position.lat), between(from.position.lon, to.position.lon)};
}

}  // namespace

Router::Router(const RoadGraph& roads, const TurnGraph& turns)
    : roads_(roads), turns_(turns), visits_(turns.arcs(), {kUnreached}) {}

void Router::set_out(std::vector<Start> starts) {
  for (const Arc arc : visited_) visits_[index(arc)] = {kUnreached};
  visited_.clear();
  queue_.clear();
  starts_ = std::move(starts);
  for (std::int32_t start = 0; start < std::ssize(starts_); ++start) {
    const auto [arc, metres] = starts_[start].passing;
    go_on(arc, starts_[start].seconds + seconds_for(arc, roads_.link(arc).metres - metres), -1 - start);
  }
}

inline void Router::enqueue(Arc arc) {
  Visit& visit = visits_[index(arc)];
  visit.queued = true;
  queue_.push(arc, visit.seconds + turns_.least_seconds(arc, aim_));
}

void Router::go_on(Arc arc, float seconds, std::int32_t before) {
  for (const TurnGraph::Turn& turn : turns_.turns_from(arc)) {
    const float then = seconds + turn.seconds;
    Visit& visit = visits_[index(turn.arc)];
    if (then >= visit.seconds) continue;
    if (visit.seconds == kUnreached) visited_.push_back(turn.arc);
    visit = {then, before};
    enqueue(turn.arc);
  }
}

void Router::aim_at(const Kerb& kerb) {
  aim_ = turns_.aim_at(kerb.passings);
  frontier_.clear();
  queue_.drain([&](Arc arc) {
    if (std::exchange(visits_[index(arc)].queued, false)) frontier_.push_back(arc);
  });
  for (const Arc arc : frontier_) enqueue(arc);
}

void Router::search(const Kerb& kerb, bool each) {
  const auto is_done = [&](const Passing& passing) {
    const Visit& visit = visits_[index(passing.arc)];
    return !visit.queued && visit.seconds != kUnreached;
  };
  if (std::ranges::all_of(kerb.passings, is_done)) return;
  aim_at(kerb);
  const auto enough_seconds = [&] {
    float least = kUnreached, most = 0;
    for (const auto [arc, metres] : kerb.passings) {
      least = std::min(least, visits_[index(arc)].seconds + seconds_for(arc, metres));
      most = std::max(most, visits_[index(arc)].seconds);
    }
    return each ? most : least;
  };
  for (float enough = enough_seconds(); !queue_.empty() && queue_.soonest_seconds() < enough;) {
    const Arc arc = queue_.pop();
    Visit& visit = visits_[index(arc)];
    if (!std::exchange(visit.queued, false)) continue;
    go_on(arc, visit.seconds + turns_.seconds(arc), static_cast<std::int32_t>(arc));
    if (std::ranges::count(kerb.passings, arc, &Passing::arc) > 0) enough = enough_seconds();
  }
}

Router::Arrival Router::retrace(Passing target) const {
  Arrival arrival{.seconds = visits_[index(target.arc)].seconds + seconds_for(target.arc, target.metres)};
  std::vector<Stretch>& stretches = arrival.way.stretches;
  for (std::size_t start = 0; start < starts_.size(); ++start) {
    const auto [arc, metres] = starts_[start].passing;
    const float seconds = starts_[start].seconds + seconds_for(arc, target.metres - metres);
    if (arc != target.arc || metres > target.metres || seconds > arrival.seconds) continue;
    arrival = {{{{arc, metres, target.metres}}}, seconds, start};
  }
  if (arrival.seconds == kUnreached) return arrival;
  if (stretches.empty()) {
    stretches.push_back({target.arc, 0, target.metres});
    std::int32_t before = visits_[index(target.arc)].before;
    for (; before >= 0; before = visits_[before].before)
      stretches.push_back({static_cast<Arc>(before), 0, roads_.link(static_cast<Arc>(before)).metres});
    arrival.start = -1 - before;
    const auto [arc, metres] = starts_[arrival.start].passing;
    stretches.push_back({arc, metres, roads_.link(arc).metres});
    std::ranges::reverse(stretches);
  }
  arrival.way.seconds = arrival.seconds - starts_[arrival.start].seconds;
  for (const Stretch& stretch : stretches) arrival.way.metres += stretch.to_metres - stretch.from_metres;
  return arrival;
}

std::vector<Way> Router::ways_from(const Kerb& from, std::span<const Kerb* const> to) {
  std::vector<Start> starts;
  starts.reserve(from.passings.size());
  for (const Passing& passing : from.passings) starts.push_back({passing, 0});
  set_out(std::move(starts));
  std::vector<Way> ways;
  ways.reserve(to.size());
  for (const Kerb* kerb : to) {
    if (kerb != &from) search(*kerb, false);
    Arrival best{.seconds = kUnreached};
    for (const Passing& passing : kerb->passings) {
      if (Arrival arrival = retrace(passing); arrival.seconds < best.seconds) best = std::move(arrival);
    }
    ways.push_back(std::move(best.way));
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
    set_out(std::move(starts));
    search(*kerbs[i], true);
    arrivals.emplace_back();
    for (const Passing& passing : kerbs[i]->passings) arrivals.back().push_back(retrace(passing));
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
