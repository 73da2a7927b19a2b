#include <algorithm>

#include <gmock/gmock.h>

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
