#include <algorithm>

#include <gmock/gmock.h>

#include "bus/rides/expansion.hpp"
#include "bus/routes/design.hpp"
#include "bus/routes/search.hpp"
#include "bus/routes/timetable.hpp"
#include "core/random.hpp"

namespace fareflow::bus {
namespace {

using ::testing::ElementsAre;

const ShareDrafts kInTurn = [](std::size_t tasks, const auto& work) {
  std::vector<std::vector<Draft>> results(tasks);
  for (std::size_t task = tasks; task-- > 0;) results[task] = work(task);
  return results;
};

TEST(StopGroups, SplitAChainAndTakeNamesAsAHint) {
  // Pairs of stops along a street, then a name on both sides of a square, and the same name far away.
  const std::vector<Point> points{{0, 0},   {10, 0},  {115, 0},   {135, 0},   {240, 0},
                                  {250, 0}, {0, 900}, {250, 900}, {3000, 900}};
  std::vector<Station> names;
  for (const int name : {0, 1, 2, 3, 4, 5, 6, 6, 6}) names.push_back(Station{name});
  EXPECT_THAT(group_stops(points, names, {Grouping::dbscan, 110}), ElementsAre(0, 0, 0, 0, 0, 0, 1, 2, 3));
  EXPECT_THAT(group_stops(points, names, {.metres = 110}), ElementsAre(0, 0, 1, 1, 2, 2, 3, 3, 4));
  EXPECT_THAT(group_stops(points, names, {.metres = 110, .max_width_metres = 200}),
              ElementsAre(0, 0, 1, 1, 2, 2, 3, 4, 5));
}

TEST(Expansion, WeakGuessesFollowTracedRidesAndUnplacedBoardingsScaleTheLine) {
  const auto stop = [](int number) { return LineStop{number}; };
  const std::vector<RideCount> counts{{stop(-1), stop(-1), 0, 0, 10},
                                      {stop(10), stop(11), 0, 3, 0},
                                      {stop(10), stop(12), 0, 1, 0},
                                      {stop(10), stop(13), 1, 0, 4},
                                      {stop(11), stop(13), 0, 0, 2}};
  const Expansion expansion = expand_rides(counts, {10, 14}, 2);
  std::vector<double> trips;
  trips.reserve(expansion.flows.size());
  for (const ExpandedFlow& flow : expansion.flows) trips.push_back(flow.trips);
  EXPECT_THAT(trips, ElementsAre(12, 4, 4));
  EXPECT_THAT(expansion.loads[0], ElementsAre(8, 6, 4, 0));
  EXPECT_THAT(expansion.loads[1], ElementsAre(8, 2, 0, 0));
}

TEST(Design, JoinsPickUpsOnTheWayAndLeavesOneThatIsADetour) {
  //  0 - - 1 - - - - - - 3 - 4      Those from 2 would have to be fetched on the way from 1, or
  //           2                     ride round by 0.
  const std::vector<Point> sites{{0, 0}, {2000, 0}, {6000, -7000}, {10'000, 0}, {11'500, 0}};
  const auto flow = [&](int home, int work, int riders) {
    return CommuteFlow{{sites[home], sites[work]}, {1, 1}, 8 * kHour, riders};
  };
  const std::vector flows{flow(0, 3, 30), flow(1, 4, 20), flow(2, 3, 25)};
  const Design design = design_routes(flows, sites, {.count = 3, .doubt_metres = 0}, kInTurn);
  ASSERT_EQ(design.cover.routes.size(), 2U);  // and no twin of either
  EXPECT_THAT(design.cover.routes[0].sides, ElementsAre(ElementsAre(1, 0), ElementsAre(3, 4)));
  EXPECT_EQ(design.cover.routes[0].gain, 50 * kGuesses);
  EXPECT_EQ(design.cover.riders(), 75);
  EXPECT_EQ(design.top_pairs.routes.size(), 3U);
  EXPECT_EQ(design.best_tree().routes.size(), 3U);
}

TEST(Design, CountsExactlyTheRidersThatItsRoutesCanSeat) {
  Random random(1, "town", 0);
  const auto anywhere = [&](float east) {
    return Point{east + static_cast<float>(random.uniform(0, 3000)),
                 static_cast<float>(random.uniform(0, 3000))};
  };
  std::vector<Point> sites;
  std::vector<CommuteFlow> flows;
  sites.reserve(120);
  flows.reserve(600);
  for (int i = 0; i < 120; ++i) sites.push_back(anywhere(i % 2 * 4000.0F));
  for (int i = 0; i < 600; ++i)
    flows.push_back({{anywhere(0), anywhere(4000)}, {1, 1}, 8 * kHour, 1 + i % 3});
  const RouteSettings settings{
      .count = 6, .max_pickups = 4, .max_dropoffs = 3, .extra_metres = 500, .doubt_metres = 0};
  const Design design = design_routes(flows, sites, settings, kInTurn);

  std::vector<Route> routes;
  for (const Draft& draft : design.cover.routes) {
    EXPECT_LE(draft.sides[kHome].size(), 4U);
    EXPECT_LE(draft.sides[kWork].size(), 3U);
    Route& route = routes.emplace_back(Route{.pickups = static_cast<int>(draft.sides[kHome].size())});
    std::vector<int> order(draft.sides[kHome].rbegin(), draft.sides[kHome].rend());
    order.insert(order.end(), draft.sides[kWork].begin(), draft.sides[kWork].end());
    for (const int site : order) {
      route.along_metres.push_back(
          route.points.empty() ? 0 : route.along_metres.back() + metres(route.points.back(), sites[site]));
      route.points.push_back(sites[site]);
    }
    route.stops.resize(order.size());
    route.too_long.resize(order.size() * order.size());
  }
  int seated = 0;
  for (const CommuteFlow& flow : flows) {
    const auto seats = [&](const Route& route) {
      return route.seat(flow.ends[kHome], flow.ends[kWork], settings);
    };
    seated += std::ranges::any_of(routes, [&](const Route& route) { return seats(route).has_value(); }) *
              flow.riders;
  }
  EXPECT_EQ(design.cover.riders(), seated);
  EXPECT_GT(design.cover.riders(), design.best_tree().riders());
  EXPECT_GT(design.cover.riders(), 2 * design.top_pairs.riders());
}

TEST(Departures, GiveEachBusAnEqualShareAtItsMiddleWish) {
  const Departures plan = plan_departures({{420, 2}, {430, 1}, {480, 1}, {490, 2}}, 2, 0);
  EXPECT_THAT(plan.starts, ElementsAre(420 * kMinute, 490 * kMinute));
  EXPECT_DOUBLE_EQ(plan.shifted_minutes, 20.0 / 6);
  EXPECT_THAT(plan_departures({}, 1, 17 * kHour).starts, ElementsAre(17 * kHour));
}

}  // namespace
}  // namespace fareflow::bus
