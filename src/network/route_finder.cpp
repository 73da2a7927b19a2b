#include "network/route_finder.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace fareflow::network {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
/// Ends the search for further routes where nearly every cheap way would pass a station twice.
constexpr std::size_t kMaxTails = 100'000;

}  // namespace

RouteFinder::RouteFinder(const MetroGraph& graph, const RouteSettings& settings)
    : graph_(&graph),
      settings_(settings),
      turn_cost_(graph.turn_count()),
      cost_through_(graph.sections().size(), kNever),
      marks_(graph.station_limit()),
      paths_(std::max(settings.max_routes, 0)) {
  for (const Section& section : graph.sections()) {
    const auto id = static_cast<SectionId>(ride_cost_.size());
    ride_cost_.push_back(std::max(1.0, std::round(section.run_seconds + settings.section_seconds)));
    board_cost_.push_back(std::round(settings.wait_weight * section.headway_seconds / 2));
    for (const std::int32_t before : graph.arriving(section.from)) {
      const Turn& turn = graph.turn(SectionId{before}, id);
      const double change =
          std::round(settings.change_seconds + settings.walk_weight * turn.walk_seconds) + board_cost_.back();
      const bool turns_back = graph.sections()[before].from == section.to;
      turn_cost_[graph.turn_place(SectionId{before}, id)] = turns_back ? kNever : (turn.change ? change : 0);
    }
  }
}

void RouteFinder::push(Queued item) {
  queue_.push_back(item);
  std::ranges::push_heap(queue_, std::greater{});
}

RouteFinder::Queued RouteFinder::pop() {
  std::ranges::pop_heap(queue_, std::greater{});
  const Queued item = queue_.back();
  queue_.pop_back();
  return item;
}

void RouteFinder::start_from(Station origin) {
  origin_ = origin;
  std::ranges::fill(cost_through_, kNever);
  queue_.clear();
  const auto reach = [&](SectionId id, double cost_before) {
    const double cost = cost_before + ride_cost_[index(id)];
    if (cost >= cost_through_[index(id)] || graph_->section(id).to == origin) return;
    cost_through_[index(id)] = cost;
    push({cost, static_cast<std::int32_t>(id)});
  };
  for (const SectionId id : graph_->leaving(origin)) reach(id, board_cost_[index(id)]);
  while (!queue_.empty()) {
    const auto [cost, section] = pop();
    if (cost > cost_through_[section]) continue;
    for (const SectionId next : graph_->leaving(graph_->sections()[section].to)) {
      reach(next, cost + turn_cost_[graph_->turn_place(SectionId{section}, next)]);
    }
  }
}

double RouteFinder::cost_seconds_to(Station destination) const {
  double cost = destination == origin_ ? 0 : kNever;
  for (const std::int32_t section : graph_->arriving(destination))
    cost = std::min(cost, cost_through_[section]);
  return cost;
}

void RouteFinder::mark_stations(std::int32_t tail) {
  ++mark_;
  for (; tail >= 0; tail = tails_[tail].rest) marks_[index(tails_[tail].station)] = mark_;
}

/// The cheapest way to go on along `tail` after riding `section`.
RouteFinder::Label RouteFinder::label_before(std::int32_t section, const Tail& tail) const {
  Label best{tail.rest < 0 ? 0 : kNever, section, -1};
  for (std::int32_t i = tail.first_label; i < tail.end_label; ++i) {
    const Label& next = labels_[i];
    const double cost = turn_cost_[graph_->turn_place(SectionId{section}, SectionId{next.section})] +
                        ride_cost_[next.section] + next.cost_after;
    if (cost < best.cost_after) best = {cost, section, i};
  }
  return best;
}

/// Makes the tails that are one station longer and can cost less than `limit`. Returns the most promising,
/// or -1, and queues the others.
RouteFinder::Queued RouteFinder::extend(std::int32_t tail, double limit) {
  const Tail rest = tails_[tail];
  const auto sections = graph_->sections();
  const auto arriving = graph_->arriving(rest.station);
  Queued best{kNever, -1};
  for (auto section = arriving.begin(); section != arriving.end();) {
    const Station station = sections[*section].from;
    const auto first_label = static_cast<std::int32_t>(labels_.size());
    double cost = kNever;
    for (; section != arriving.end() && sections[*section].from == station; ++section) {
      if (marks_[index(station)] == mark_) continue;
      const Label label = label_before(*section, rest);
      const double whole = cost_through_[*section] + label.cost_after;
      if (whole >= limit) continue;
      labels_.push_back(label);
      cost = std::min(cost, whole);
    }
    if (cost == kNever) continue;
    Queued made{cost, static_cast<std::int32_t>(tails_.size())};
    tails_.push_back({station, tail, first_label, static_cast<std::int32_t>(labels_.size())});
    if (made < best) std::swap(made, best);
    if (made.second >= 0) push(made);
  }
  return best;
}

void RouteFinder::keep_route(const Tail& tail, double cost) {
  std::int32_t label = tail.first_label;
  while (cost_through_[labels_[label].section] + labels_[label].cost_after != cost) ++label;
  std::vector<SectionId>& path = paths_[routes_.size()];
  path.clear();
  for (; label >= 0; label = labels_[label].next) path.push_back(SectionId{labels_[label].section});
  routes_.push_back(measure_route(*graph_, path));
  routes_.back().cost_seconds = cost;
}

std::span<const Route> RouteFinder::routes_to(Station destination) {
  routes_.clear();
  if (destination == origin_ || cost_seconds_to(destination) == kNever) return routes_;
  labels_.clear();
  tails_.assign(1, {destination, -1, 0, 0});
  queue_.assign(1, {0, 0});
  double limit = kNever;
  while (!queue_.empty() && routes_.size() < paths_.size() &&
         (routes_.empty() || tails_.size() < kMaxTails)) {
    Queued current = pop();
    if (current.first >= limit) break;
    mark_stations(current.second);
    // Follow the best extension without queueing it, for as long as nothing in the queue is better.
    while (current.second >= 0) {
      if (!queue_.empty() && queue_.front().first < current.first) {
        push(current);
        break;
      }
      const Tail& tail = tails_[current.second];
      if (tail.station == origin_) {
        keep_route(tail, current.first);
        limit = std::floor(routes_.front().cost_seconds + settings_.max_extra_seconds) + 1;
        break;
      }
      marks_[index(tail.station)] = mark_;
      current = extend(current.second, limit);
    }
  }
  return routes_;
}

}  // namespace fareflow::network
