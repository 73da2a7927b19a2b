#include "bus/routes/route.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "network/point_index.hpp"

namespace fareflow::bus {
namespace {

/// Some of a draft's stops, as places among them, in an order of travel.
using StopOrder = std::vector<int>;

class Layer {
 public:
  Layer(const SurveyedDraft& draft, const StopMap& map, const RouteSettings& settings)
      : draft_(draft), map_(map), settings_(settings) {}

  /// `hops` are the road's lengths from each stop to the next.
  Route route_of(const StopOrder& order, std::span<const float> hops) const {
    Route route;
    for (const int stop : order) {
      const Point point = map_.point(map_.centre(draft_.stops[stop]));
      route.along_metres.push_back(
          route.stops.empty() ? 0 : route.along_metres.back() + metres(route.points.back(), point));
      route.stops.push_back(draft_.stops[stop]);
      route.points.push_back(point);
      route.pickups += stop < draft_.pickups ? 1 : 0;
    }
    route.too_long.resize(route.pickups * order.size());
    for (int board = 0; on_roads() && board < route.pickups; ++board) {
      float ride = 0;
      for (std::size_t alight = board + 1; alight < order.size(); ++alight) {
        ride += hops[alight - 1];
        route.too_long[board * order.size() + alight] =
            ride > settings_.longest_ride_metres(draft_.road_metres[order[board]][order[alight]]);
      }
    }
    return route;
  }

  /// Moves one stop at a time, as long as that seats more riders or shortens the route.
  StopOrder best_order(std::span<const CommuteFlow* const> flows) const {
    StopOrder order(draft_.stops.size());
    std::iota(order.begin(), order.end(), 0);
    if (!on_roads()) return order;
    auto best = merit(order, flows);
    for (bool better = true; std::exchange(better, false);) {
      for (int from = 0; from < std::ssize(order); ++from) {
        for (int to = 0; to < std::ssize(order); ++to) {
          if (from == to || (from < draft_.pickups) != (to < draft_.pickups)) continue;
          StopOrder tried = order;
          tried.erase(tried.begin() + from);
          tried.insert(tried.begin() + to, order[from]);
          const auto worth = merit(tried, flows);
          if (worth <= best) continue;
          std::tie(best, order, better) = std::tuple(worth, tried, true);
        }
      }
    }
    return order;
  }

 private:
  bool on_roads() const { return !draft_.road_metres.empty(); }

  std::pair<std::int64_t, float> merit(const StopOrder& order,
                                       std::span<const CommuteFlow* const> flows) const {
    std::vector<float> hops;
    for (std::size_t i = 1; i < order.size(); ++i) hops.push_back(draft_.road_metres[order[i - 1]][order[i]]);
    const Route route = route_of(order, hops);
    std::int64_t riders = 0;
    for (const CommuteFlow* flow : flows)
      riders += route.seat(flow->ends[kHome], flow->ends[kWork], settings_) ? flow->riders : 0;
    return {riders, -std::accumulate(hops.begin(), hops.end(), 0.0F)};
  }

  const SurveyedDraft& draft_;
  const StopMap& map_;
  const RouteSettings& settings_;
};

/// Those that could walk to and from some of the draft's stops.
std::vector<const CommuteFlow*> flows_near(const SurveyedDraft& draft,
                                           std::span<const CommuteFlow* const> flows, const StopMap& map,
                                           const RouteSettings& settings) {
  std::vector<Point> points;
  points.reserve(draft.stops.size());
  for (const Group stop : draft.stops) points.push_back(map.point(map.centre(stop)));
  const auto reach = [&](std::span<const Point> stops, Point end) {
    return std::ranges::any_of(stops, [&](Point stop) { return metres(stop, end) <= settings.walk_metres; });
  };
  std::vector<const CommuteFlow*> near;
  for (const CommuteFlow* flow : flows) {
    if (reach(std::span(points).first(draft.pickups), flow->ends[kHome]) &&
        reach(std::span(points).subspan(draft.pickups), flow->ends[kWork]))
      near.push_back(flow);
  }
  return near;
}

}  // namespace

std::optional<Seat> Route::seat(Point home, Point work, const RouteSettings& settings) const {
  std::optional<Seat> best;
  for (int board = 0; board < pickups; ++board) {
    const float to_stop = metres(home, points[board]);
    for (int alight = pickups; to_stop <= settings.walk_metres && alight < std::ssize(stops); ++alight) {
      const float from_stop = metres(points[alight], work);
      if (from_stop > settings.walk_metres || too_long[board * stops.size() + alight] ||
          along_metres[alight] - along_metres[board] > settings.longest_ride_metres(metres(home, work)))
        continue;
      if (!best || to_stop + from_stop < best->walk_metres) best = {0, board, alight, to_stop + from_stop};
    }
  }
  return best;
}

std::vector<Group> stops_of(const Draft& draft, std::span<const Group> sites) {
  std::vector<Group> stops;
  for (const std::int32_t site : draft.sides[kHome] | std::views::reverse) stops.push_back(sites[site]);
  for (const std::int32_t site : draft.sides[kWork]) stops.push_back(sites[site]);
  return stops;
}

std::vector<std::vector<float>> survey_roads(std::span<const Group> stops, int pickups, Driver& driver) {
  std::vector<std::vector<float>> lengths;
  for (int from = 0; from < std::ssize(stops); ++from) {
    // Two searches, each aimed at one end of the town, see less of it than one for all stops.
    std::vector<float>& row = lengths.emplace_back(pickups);
    if (from < pickups) row = driver.metres_from(stops[from], stops.first(pickups));
    std::ranges::copy(driver.metres_from(stops[from], stops.subspan(pickups)), std::back_inserter(row));
  }
  return lengths;
}

std::vector<Route> lay_routes(std::span<const SurveyedDraft> drafts, std::span<const CommuteFlow> flows,
                              const StopMap& map, Driver& driver, const RouteSettings& settings) {
  std::vector<const CommuteFlow*> unseated;
  for (const CommuteFlow& flow : flows) unseated.push_back(&flow);
  std::vector<Route> routes;
  for (const SurveyedDraft& draft : drafts) {
    const Layer layer(draft, map, settings);
    const std::vector<const CommuteFlow*> near = flows_near(draft, unseated, map, settings);
    // Without an idle stop the others' rides change, so it is driven again until all stops are used.
    for (StopOrder order = layer.best_order(near); !order.empty();) {
      std::vector<Group> stops;
      for (const int stop : order) stops.push_back(draft.stops[stop]);
      std::vector<Leg> legs = driver.drive(stops);
      std::vector<float> hops;
      hops.reserve(legs.size());
      for (const Leg& leg : legs) hops.push_back(leg.way.metres);
      Route route = layer.route_of(order, hops);

      std::vector<const CommuteFlow*> seated;
      std::vector<bool> used(draft.stops.size());
      for (const CommuteFlow* flow : near) {
        const auto seat = route.seat(flow->ends[kHome], flow->ends[kWork], settings);
        if (!seat) continue;
        used[order[seat->board]] = used[order[seat->alight]] = true;
        seated.push_back(flow);
      }
      if (std::erase_if(order, [&](int stop) { return !used[stop]; }) > 0) continue;
      std::erase_if(unseated,
                    [&](const CommuteFlow* flow) { return std::ranges::binary_search(seated, flow); });
      route.legs = std::move(legs);
      routes.push_back(std::move(route));
      break;
    }
  }
  return routes;
}

Seater::Seater(std::span<const Route> routes, const RouteSettings& settings)
    : routes_(routes), settings_(settings) {
  std::vector<Point> points;
  for (int number = 0; number < std::ssize(routes); ++number) {
    const Route& route = routes[number];
    points.insert(points.end(), route.points.begin(), route.points.begin() + route.pickups);
    route_of_.resize(points.size(), number);
  }
  pickups_ = network::index_points(points);
}

std::optional<Seat> Seater::seat(const Commute& commute) {
  if (!settings_.is_for(commute)) return {};
  pickups_.within(network::coordinates(commute.home.point), settings_.walk_metres + 1, near_);
  std::ranges::sort(near_);
  for (int tried = -1; const std::int32_t pickup : near_) {
    if (std::exchange(tried, route_of_[pickup]) == route_of_[pickup]) continue;
    if (auto seat = routes_[tried].seat(commute.home.point, commute.work.point, settings_)) {
      seat->route = tried;
      return seat;
    }
  }
  return {};
}

}  // namespace fareflow::bus
