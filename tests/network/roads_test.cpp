#include <algorithm>

#include <gmock/gmock.h>

#include "core/random.hpp"
#include "network/roads/router.hpp"
#include "network/roads/streets.hpp"

namespace fareflow::network {
namespace {

const Plane kPlane;

RoadPiece piece(Point from, Point to, int name, bool oneway = false) {
  return {kPlane.position(from), kPlane.position(to), name, oneway, 10};
}

//   D <------ C          F---G   an island
//   |         ^
//   v         |          The block is one-way, against the clock, and its sides are 1 km long.
//   A ------> B ===== E  The two-way road to E is a dead end, and shares its name with A-B.
std::vector<RoadPiece> block() {
  return {piece({0, 0}, {400, 0}, 1, true),        piece({400, 0}, {1000, 0}, 1, true),
          piece({1000, 0}, {1000, 1000}, 2, true), piece({1000, 1000}, {0, 1000}, 3, true),
          piece({0, 1000}, {0, 0}, 3, true),       piece({1000, 0}, {2000, 0}, 1),
          piece({3000, 1000}, {3400, 1000}, 4)};
}

TEST(RoadGraph, HasJunctionsOnlyWhereRoadsMeetOrChange) {
  std::vector<RoadPiece> pieces = block();
  pieces.push_back(piece({2000, 0}, {1000, 0}, 1));  // a repeat, backwards
  const RoadGraph roads(pieces, kPlane);
  EXPECT_EQ(roads.junctions(), 6U);  // D is a mere bend
  EXPECT_EQ(roads.links().size(), 5U);
  EXPECT_EQ(std::ranges::count(roads.links(), true, &Link::connected), 4);

  const RoadGraph ring(
      {piece({0, 0}, {0, 50}, 1, true), piece({0, 50}, {50, 0}, 1, true), piece({50, 0}, {0, 0}, 1, true)},
      kPlane);
  ASSERT_EQ(ring.links().size(), 1U);
  EXPECT_TRUE(ring.links()[0].connected);
}

TEST(Kerbs, LieOnTheNearestConnectedRoad) {
  const RoadGraph roads(block(), kPlane);
  const auto kerbs = find_kerbs(roads, std::vector<Point>{{700, -30}, {1500, 20}, {3000, 1000}}, 150);
  ASSERT_EQ(kerbs[0].passings.size(), 1U);
  EXPECT_NEAR(kerbs[0].passings[0].metres, 700, 1);
  EXPECT_NEAR(kerbs[0].metres, 30, 1);
  EXPECT_EQ(kerbs[1].passings.size(), 2U);
  EXPECT_TRUE(kerbs[2].passings.empty());
  EXPECT_NEAR(kerbs[2].metres, 1414, 1);
}

TEST(Router, GoesRoundTheBlockRatherThanAgainstAOneWayStreet) {
  const RoadGraph roads(block(), kPlane);
  const auto kerbs = find_kerbs(roads, std::vector<Point>{{200, 0}, {700, 0}}, 150);
  const TurnGraph turns(roads, {});
  Router router(roads, turns);
  const std::vector<Way> legs = router.run_past(std::vector{&kerbs[0], &kerbs[1], &kerbs[0]});
  EXPECT_NEAR(legs[0].metres, 500, 1);
  EXPECT_NEAR(legs[1].metres, 3500, 1);
  EXPECT_NEAR(legs[1].seconds, 350 + 3 * 15, 0.2);

  std::vector<Position> course;
  for (const Stretch& stretch : legs[1].stretches) append_course(roads, stretch, course);
  const std::vector<Point> corners{{700, 0}, {1000, 0}, {1000, 1000}, {0, 1000}, {0, 0}, {200, 0}};
  ASSERT_EQ(course.size(), corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) EXPECT_LT(metres(kPlane.point(course[i]), corners[i]), 1);
}

TEST(Router, DoesNotTurnRoundAtAStop) {
  const RoadGraph roads(block(), kPlane);
  const auto kerbs = find_kerbs(roads, std::vector<Point>{{700, 0}, {1200, 0}, {1000, 500}}, 150);
  const TurnGraph turns(roads, {});
  Router router(roads, turns);
  const std::vector<Way> legs = router.run_past(std::vector{&kerbs[0], &kerbs[1], &kerbs[2]});
  EXPECT_NEAR(legs[0].metres + legs[1].metres, 300 + 2000 + 500, 1);
  EXPECT_NEAR(router.ways_from(kerbs[1], std::vector{&kerbs[2]})[0].metres, 700, 1);
}

/// A grid with gaps, one-way streets and roads of many speeds.
std::vector<RoadPiece> ragged_town(Random& random) {
  std::vector<RoadPiece> pieces;
  for (int corner = 0; corner < 12 * 12; ++corner) {
    const auto [row, column] = std::div(corner, 12);
    const Point from{200.0F * column, 200.0F * row};
    for (const Point step : {Point{200, 0}, Point{0, 200}}) {
      if (random.chance(0.15)) continue;
      RoadPiece& road = pieces.emplace_back(piece(from, from + step, corner, random.chance(0.3)));
      road.metres_per_second = static_cast<float>(random.uniform(3, 15));
      if (random.chance(0.5)) std::swap(road.from, road.to);
    }
  }
  return pieces;
}

/// By Bellman and Ford's rounds, which use no bound.
float quickest_seconds(const RoadGraph& roads, const TurnGraph& turns, const Kerb& from, const Kerb& to) {
  const auto into = [&](const Passing& at) { return at.metres / roads.link(at.arc).metres_per_second; };
  std::vector<float> starts(turns.arcs(), INFINITY);
  bool changed = true;
  const auto leave = [&](Arc arc, float seconds) {
    for (const TurnGraph::Turn& turn : turns.turns_from(arc)) {
      float& start = starts[static_cast<int>(turn.arc)];
      changed |= seconds + turns.seconds(arc) + turn.seconds < start;
      start = std::min(start, seconds + turns.seconds(arc) + turn.seconds);
    }
  };
  for (const Passing& passing : from.passings) leave(passing.arc, -into(passing));
  while (std::exchange(changed, false)) {
    for (int arc = 0; arc < std::ssize(starts); ++arc) leave(Arc{arc}, starts[arc]);
  }
  float least = INFINITY;
  for (const Passing& end : to.passings) {
    least = std::min(least, starts[static_cast<int>(end.arc)] + into(end));
    for (const Passing& start : from.passings) {
      if (start.arc == end.arc && start.metres <= end.metres)
        least = std::min(least, into(end) - into(start));
    }
  }
  return least;
}

TEST(Router, FindsTheQuickestWayToEachKerbInOneSearch) {
  Random random(1, "town", 0);
  const RoadGraph roads(ragged_town(random), kPlane);
  const TurnGraph turns(roads, {});
  std::vector<Point> points(12);
  for (Point& point : points)
    point = {static_cast<float>(random.uniform(0, 2400)), static_cast<float>(random.uniform(0, 2400))};
  const std::vector<Kerb> kerbs = find_kerbs(roads, points, 1000);
  std::vector<const Kerb*> all;
  all.reserve(kerbs.size());
  for (const Kerb& kerb : kerbs) all.push_back(&kerb);
  Router router(roads, turns);
  for (const Kerb& from : kerbs) {
    const std::vector<Way> ways = router.ways_from(from, all);
    for (std::size_t to = 0; to < kerbs.size(); ++to)
      EXPECT_NEAR(ways[to].seconds, quickest_seconds(roads, turns, from, kerbs[to]), 0.01);
  }
}

TEST(Streets, AreFormedByNameByAngleOrAsAxialLines) {
  // One road that bends by 20 degrees at each of two side streets, and changes its name at the second.
  const RoadGraph roads(
      {piece({0, 0}, {1000, 0}, 1), piece({1000, 0}, {2000, 364}, 1), piece({2000, 364}, {3000, 1203}, 2),
       piece({1000, 0}, {1000, -500}, 3), piece({2000, 364}, {2400, -500}, 4)},
      kPlane);
  const auto count = [&](Joining joining) { return find_streets(roads, {joining}).streets.size(); };
  EXPECT_EQ(count(Joining::name), 4U);
  EXPECT_EQ(count(Joining::axial), 5U);
  EXPECT_EQ(find_streets(roads, {Joining::axial, 45, 25}).streets.size(), 4U);

  const StreetGraph dual = find_streets(roads, {Joining::angle});
  ASSERT_EQ(dual.streets.size(), 3U);
  EXPECT_EQ(dual.streets[2].links, 3);
  EXPECT_EQ(dual.streets[2].crossings, 2);
  EXPECT_THAT(dual.meetings, ::testing::ElementsAre(std::pair(0, 2), std::pair(1, 2)));
}

}  // namespace
}  // namespace fareflow::network
