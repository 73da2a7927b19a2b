#include "bus/routes/route.hpp"

#include <algorithm>
#include <bit>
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
      route.along_metres.push_back(
          route.stops.empty() ? 0 : route.along_metres.back() + metres(route.points.back(), point(stop)));
      route.stops.push_back(draft_.stops[stop]);
      route.points.push_back(point(stop));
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

  std::vector<float> surveyed_hops(const StopOrder& order) const {
    std::vector<float> hops;
    for (std::size_t i = 1; on_roads() && i < order.size(); ++i)
      hops.push_back(draft_.road_metres[order[i - 1]][order[i]]);
    return hops;
  }

  /// Moves one stop at a time, as long as that seats more riders or shortens the route.
  StopOrder best_order(std::span<const CommuteFlow* const> flows) const {
    StopOrder order(draft_.stops.size());
    std::iota(order.begin(), order.end(), 0);
    if (!on_roads()) return order;
    const std::vector<Chance> chances = chances_of(flows);
    auto best = merit(order, chances);
    for (bool better = true; std::exchange(better, false);) {
      for (int from = 0; from < std::ssize(order); ++from) {
        for (int to = 0; to < std::ssize(order); ++to) {
          if (from == to || (from < draft_.pickups) != (to < draft_.pickups)) continue;
          StopOrder tried = order;
          tried.erase(tried.begin() + from);
          tried.insert(tried.begin() + to, order[from]);
          const auto worth = merit(tried, chances);
          if (worth <= best) continue;
          std::tie(best, order, better) = std::tuple(worth, tried, true);
        }
      }
    }
    return order;
  }

 private:
  /// Two stops between which a flow would ride, if the ride were short enough.
  struct Chance {
    const CommuteFlow* flow;
    int board;
    int alight;
    float longest_metres;
  };

  bool on_roads() const { return !draft_.road_metres.empty(); }
  Point point(int stop) const { return map_.point(map_.centre(draft_.stops[stop])); }

  std::vector<Chance> chances_of(std::span<const CommuteFlow* const> flows) const {
    std::vector<Chance> chances;
    for (const CommuteFlow* flow : flows) {
      const auto [home, work] = flow->ends;
      for (int board = 0; board < draft_.pickups; ++board) {
        if (metres(home, point(board)) > settings_.walk_metres) continue;
        for (int alight = draft_.pickups; alight < std::ssize(draft_.stops); ++alight) {
          if (metres(point(alight), work) <= settings_.walk_metres)
            chances.push_back({flow, board, alight, settings_.longest_ride_metres(metres(home, work))});
        }
      }
    }
    return chances;
  }

  std::pair<std::int64_t, float> merit(const StopOrder& order, std::span<const Chance> chances) const {
    const std::vector<float> hops = surveyed_hops(order);
    const Route route = route_of(order, hops);
    std::vector<int> places(order.size());
    for (int place = 0; place < std::ssize(order); ++place) places[order[place]] = place;
    std::int64_t riders = 0;
    const CommuteFlow* seated = nullptr;
    for (const auto& [flow, board, alight, longest] : chances) {
      if (flow == seated || !route.allows(places[board], places[alight], longest)) continue;
      riders += flow->riders;
      seated = flow;
    }
    return {riders, -std::accumulate(hops.begin(), hops.end(), 0.0F)};
  }

  const SurveyedDraft& draft_;
  const StopMap& map_;
  const RouteSettings& settings_;
};

/// Seats flows on one route after another.
class Seating {
 public:
  Seating(std::span<const CommuteFlow> flows, const RouteSettings& settings)
      : flows_(flows), settings_(settings), has_seat_(flows.size()) {}

  std::vector<const CommuteFlow*> waiting_for(const SurveyedDraft& draft) const {
    std::vector<const CommuteFlow*> waiting;
    for (const std::int32_t flow : draft.flows) {
      if (!has_seat_[flow]) waiting.push_back(&flows_[flow]);
    }
    return waiting;
  }

  /// Takes the stops that nobody would use out of `order`. That changes the others' rides.
  bool drop_idle_stops(const Route& route, const SurveyedDraft& draft, StopOrder& order) const {
    std::vector<bool> used(draft.stops.size());
    for (const CommuteFlow* flow : waiting_for(draft)) {
      if (const auto seat = route.seat(flow->ends[kHome], flow->ends[kWork], settings_))
        used[order[seat->board]] = used[order[seat->alight]] = true;
    }
    return std::erase_if(order, [&](int stop) { return !used[stop]; }) > 0;
  }

  /// As far as the survey tells. A bus cannot turn round at a stop, so its true hops may be longer.
  StopOrder plan(const Layer& layer, const SurveyedDraft& draft) const {
    StopOrder order = layer.best_order(waiting_for(draft));
    while (drop_idle_stops(layer.route_of(order, layer.surveyed_hops(order)), draft, order)) continue;
    return order;
  }

  void seat_on(const Route& route, const SurveyedDraft& draft) {
    for (const std::int32_t flow : draft.flows) {
      if (route.seat(flows_[flow].ends[kHome], flows_[flow].ends[kWork], settings_)) has_seat_[flow] = true;
    }
  }

 private:
  std::span<const CommuteFlow> flows_;
  const RouteSettings& settings_;
  std::vector<bool> has_seat_;
};

/// The orders that the routes will most likely have, so that all can be driven at once.
std::vector<StopOrder> likely_orders(std::span<const SurveyedDraft> drafts,
                                     std::span<const CommuteFlow> flows, const StopMap& map,
                                     const RouteSettings& settings) {
  Seating seating(flows, settings);
  std::vector<StopOrder> orders;
  for (const SurveyedDraft& draft : drafts) {
    const Layer layer(draft, map, settings);
    const StopOrder& order = orders.emplace_back(seating.plan(layer, draft));
    seating.seat_on(layer.route_of(order, layer.surveyed_hops(order)), draft);
  }
  return orders;
}

std::vector<std::vector<float>> road_lengths(std::span<const Group> stops, int pickups, Driver& driver) {
  std::vector<std::vector<float>> lengths;
  for (int from = 0; from < std::ssize(stops); ++from) {
    const int first = from < pickups ? 0 : pickups;
    std::ranges::copy(driver.metres_from(stops[from], stops.subspan(first)),
                      std::back_inserter(lengths.emplace_back(first)));
  }
  return lengths;
}

}  // namespace

std::optional<Seat> Route::seat(Point home, Point work, const RouteSettings& settings) const {
  std::optional<Seat> best;
  for (int board = 0; board < pickups; ++board) {
    const float to_stop = metres(home, points[board]);
    for (int alight = pickups; to_stop <= settings.walk_metres && alight < std::ssize(stops); ++alight) {
      const float from_stop = metres(points[alight], work);
      if (from_stop > settings.walk_metres ||
          !allows(board, alight, settings.longest_ride_metres(metres(home, work))))
        continue;
      if (!best || to_stop + from_stop < best->walk_metres) best = {0, board, alight, to_stop + from_stop};
    }
  }
  return best;
}

SurveyedDraft survey(const Draft& draft, std::span<const Group> sites, std::span<const CommuteFlow> flows,
                     const StopMap& map, Driver& driver, const RouteSettings& settings) {
  std::array<std::vector<Point>, 2> points;
  for (const Side side : {kHome, kWork}) {
    for (const std::int32_t site : draft.sides[side])
      points[side].push_back(map.point(map.centre(sites[site])));
  }
  // A bit for each stop of the side.
  const auto in_reach = [&, most = static_cast<float>(std::pow(settings.walk_metres + 0.01, 2))](
                            const CommuteFlow& flow, Side side) {
    std::uint64_t stops = 0;
    for (std::size_t i = 0; i < points[side].size(); ++i)
      stops |= std::uint64_t{squared_metres(points[side][i], flow.ends[side]) <= most} << i;
    return stops;
  };
  SurveyedDraft result;
  std::array<std::uint64_t, 2> used{};
  for (std::int32_t flow = 0; flow < std::ssize(flows); ++flow) {
    const std::uint64_t from = in_reach(flows[flow], kHome),
                        to = from == 0 ? 0 : in_reach(flows[flow], kWork);
    if (to == 0) continue;
    used = {used[kHome] | from, used[kWork] | to};
    result.flows.push_back(flow);
  }
  for (const Side side : {kHome, kWork}) {
    for (std::size_t i = 0; i < points[side].size(); ++i) {
      if ((used[side] >> i & 1) != 0) result.stops.push_back(sites[draft.sides[side][i]]);
    }
    if (side == kHome) std::ranges::reverse(result.stops);
  }
  result.pickups = std::popcount(used[kHome]);
  if (driver.on_roads()) result.road_metres = road_lengths(result.stops, result.pickups, driver);
  return result;
}

std::vector<Route> lay_routes(std::span<const SurveyedDraft> drafts, std::span<const CommuteFlow> flows,
                              const StopMap& map, Driver& driver, const RouteSettings& settings,
                              const ShareOut<RoundTrip>& share_out) {
  std::vector<StopOrder> orders = likely_orders(drafts, flows, map, settings);
  const auto drive = [&](std::size_t i) {
    std::vector<Group> stops;
    for (const int stop : orders[i]) stops.push_back(drafts[i].stops[stop]);
    return driver.drive_both_ways(std::move(stops));
  };
  std::vector<RoundTrip> driven = share_out(drafts.size(), drive);
  Seating seating(flows, settings);
  std::vector<Route> routes;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    const Layer layer(drafts[i], map, settings);
    for (StopOrder order = seating.plan(layer, drafts[i]); !order.empty();) {
      if (std::exchange(orders[i], order) != order) driven[i] = drive(i);
      std::vector<float> hops;
      for (const Leg& leg : driven[i][kMorning]) hops.push_back(leg.way.metres);
      Route route = layer.route_of(order, hops);
      if (seating.drop_idle_stops(route, drafts[i], order)) continue;
      seating.seat_on(route, drafts[i]);
      route.legs = std::move(driven[i]);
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
