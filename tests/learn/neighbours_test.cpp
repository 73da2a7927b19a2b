#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "core/random.hpp"
#include "learn/dbscan.hpp"
#include "learn/disjoint_sets.hpp"
#include "learn/fuzzy_tree.hpp"

namespace fareflow {
namespace {

/// On a coarse grid, so that many distances tie and some points coincide.
Matrix gridded_points(std::uint64_t seed, std::size_t columns, int side, double step) {
  Random random(seed, "points", 0);
  Matrix points(150, columns);
  for (double& value : points.values()) value = static_cast<double>(random.below(side)) * step;
  return points;
}

/// From the definition, with all pairs.
Partition dbscan_by_definition(const Matrix& points, double radius, int min_points) {
  const int count = static_cast<int>(points.rows());
  const auto near = [&](int a, int b) {
    return squared_distance(points.row(a), points.row(b)) <= radius * radius;
  };
  std::vector<int> cores;
  for (int a = 0; a < count; ++a) {
    int neighbours = 0;
    for (int b = 0; b < count; ++b) neighbours += near(a, b);
    if (neighbours >= min_points) cores.push_back(a);
  }
  DisjointSets sets(cores.size());
  for (int a = 0; a < std::ssize(cores); ++a) {
    for (int b = 0; b < a; ++b) {
      if (near(cores[a], cores[b])) sets.join(a, b);
    }
  }
  const Partition of_cores = sets.partition();
  Partition labels(count, kNoise);
  for (int a = 0; a < count; ++a) {
    for (std::size_t core = 0; core < cores.size(); ++core) {
      if (near(a, cores[core]) && (labels[a] == kNoise || of_cores[core] < labels[a]))
        labels[a] = of_cores[core];
    }
  }
  return labels;
}

TEST(Dbscan, GivesTheLabelsOfScikitLearnsExample) {
  const Neighbours points(Matrix{{1, 2}, {2, 2}, {2, 3}, {8, 7}, {8, 8}, {25, 80}});
  EXPECT_THAT(dbscan(points, 3, 2), ::testing::ElementsAre(0, 0, 0, 1, 1, kNoise));
  EXPECT_TRUE(dbscan(Neighbours(), 3, 2).empty());
}

TEST(Dbscan, FollowsItsDefinitionAlsoAtTheEdgeOfTheRadius) {
  for (int seed = 0; seed < 12; ++seed) {
    const Matrix points = seed % 2 == 0 ? gridded_points(seed, 2, 25, 1) : gridded_points(seed, 3, 11, 1);
    EXPECT_EQ(dbscan(Neighbours(points), 2, 1 + seed / 2), dbscan_by_definition(points, 2, 1 + seed / 2))
        << seed;
  }
}

TEST(FuzzyTree, CutsIntoTheClassesOfTheTransitiveClosure) {
  for (int seed = 0; seed < 4; ++seed) {
    const Matrix points = gridded_points(seed, 5, 8, 0.25);
    const FuzzyTree tree = fuzzy_tree(points, 0.2);
    for (const double lambda : {0.2, 0.3, 0.45, 0.5, 0.6, 0.75, 1.0})
      EXPECT_EQ(tree.cut(lambda), dbscan_by_definition(points, 1 - lambda, 1)) << seed << " " << lambda;
    EXPECT_EQ(tree.edges.size(), points.rows() - 1 - std::ranges::max(tree.cut(0)));
  }
}

}  // namespace
}  // namespace fareflow
