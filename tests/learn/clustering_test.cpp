#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "learn/c_means.hpp"
#include "learn/k_means.hpp"
#include "learn/linkage.hpp"
#include "learn/statistics.hpp"

namespace fareflow {
namespace {

// The expected figures for these points come from SciPy, scikit-learn and scikit-fuzzy.
const Matrix kPoints{{0, 0}, {1, 0.2}, {0.3, 1.5}, {5, 5}, {6.1, 4.5}, {5.5, 7}, {12, 0}, {10, 1}};
const Partition kGroups{0, 0, 0, 1, 1, 1, 2, 2};

void expect_merges(const Dendrogram& tree, const std::vector<Merge>& expected) {
  ASSERT_EQ(tree.merges.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Merge& merge = tree.merges[i];
    EXPECT_EQ(std::tie(merge.left, merge.right, merge.size),
              std::tie(expected[i].left, expected[i].right, expected[i].size));
    EXPECT_NEAR(merge.height, expected[i].height, 1e-6);
  }
}

TEST(Linkage, AgreesWithSciPy) {
  expect_merges(link(pairwise_distances(kPoints), Linkage::average), {{0, 1, 1.019804, 2},
                                                                      {3, 4, 1.208305, 2},
                                                                      {2, 8, 1.503094, 3},
                                                                      {6, 7, 2.236068, 2},
                                                                      {5, 9, 2.316272, 3},
                                                                      {10, 12, 7.176189, 6},
                                                                      {11, 13, 9.026186, 8}});
  expect_merges(link(pairwise_distances(kPoints), Linkage::ward), {{0, 1, 1.019804, 2},
                                                                   {3, 4, 1.208305, 2},
                                                                   {2, 8, 1.632993, 3},
                                                                   {6, 7, 2.236068, 2},
                                                                   {5, 9, 2.598718, 3},
                                                                   {11, 12, 11.47705, 5},
                                                                   {10, 13, 15.21101, 8}});
}

TEST(Linkage, CutsIntoAnyNumberOfClusters) {
  const Dendrogram tree = link(pairwise_distances(kPoints), Linkage::ward);
  EXPECT_EQ(tree.cut(1), Partition(8, 0));
  EXPECT_EQ(tree.cut(3), kGroups);
  EXPECT_EQ(tree.cut(99), (Partition{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(link(Matrix(), Linkage::ward).cut(2), Partition());
  EXPECT_EQ(link(Matrix(4, 4), Linkage::average).cut(1), Partition(4, 0));
}

TEST(Matrix, PointsCanBeRebuiltFromTheirDistances) {
  const Matrix distances = pairwise_distances(kPoints);
  EXPECT_LT(squared_distance(pairwise_distances(points_at_distances(distances)).values(), distances.values()),
            1e-20);
}

TEST(Indices, AgreeWithScikitLearn) {
  for (const Partition& groups : {kGroups, Partition{7, 7, 7, 0, 0, 0, 3, 3}}) {
    EXPECT_NEAR(silhouette(pairwise_distances(kPoints), groups), 0.7481101075, 1e-9);
    EXPECT_NEAR(davies_bouldin(kPoints, groups), 0.2914646266, 1e-9);
    EXPECT_NEAR(calinski_harabasz(kPoints, groups), 53.649157801, 1e-8);
  }
  EXPECT_TRUE(std::isnan(davies_bouldin(kPoints, Partition(8, 0))));
}

TEST(KMeans, FindsTheGroupsAndNoMoreClustersThanDistinctPoints) {
  EXPECT_EQ(renumber(k_means(kPoints, 3).clusters), kGroups);
  EXPECT_EQ(k_means({{1}, {1}, {2}}, 3).centres.rows(), 2);
}

TEST(KMeans, RefinesGivenCentres) {
  const KMeans model = refine_k_means({{0}, {2}, {10}, {12}}, {{0}, {2}, {100}});
  EXPECT_EQ(model.centres, (Matrix{{1}, {11}, {100}}));
  EXPECT_EQ(model.inertia, 4);
}

Matrix scattered(std::size_t count, std::size_t features) {
  Random random(1, "points", count);
  Matrix points(count, features);
  for (double& value : points.values()) value = random.uniform();
  return points;
}

TEST(KMeans, PassesOverNoPointThatAFullRoundWouldMove) {
  const Matrix points = scattered(500, 3), start = points.select_rows(first_numbers(6));
  Matrix centres = start;
  for (int rounds = 0; rounds < 25; ++rounds) {
    Partition nearest;
    for (std::size_t i = 0; i < points.rows(); ++i) {
      const auto gap = [&](std::size_t c) { return squared_distance(points.row(i), centres.row(c)); };
      nearest.push_back(static_cast<int>(std::ranges::min(first_numbers(centres.rows()), {}, gap)));
    }
    ASSERT_EQ(refine_k_means(points, start, {.max_iterations = rounds}).clusters, nearest) << rounds;
    centres = cluster_means(points, nearest);
  }
}

TEST(Linkage, EachAverageMergeIsAsHighAsItsSidesLieApart) {
  const Matrix points = scattered(70, 5);
  std::vector<std::vector<std::size_t>> nodes;
  for (const std::size_t i : first_numbers(points.rows())) nodes.push_back({i});
  for (const Merge& merge : link(pairwise_distances(points), Linkage::average).merges) {
    double sum = 0;
    for (const std::size_t a : nodes[merge.left]) {
      for (const std::size_t b : nodes[merge.right])
        sum += std::sqrt(squared_distance(points.row(a), points.row(b)));
    }
    EXPECT_NEAR(merge.height, sum / (nodes[merge.left].size() * nodes[merge.right].size()), 1e-12);
    std::vector<std::size_t> both = nodes[merge.left];
    both.insert(both.end(), nodes[merge.right].begin(), nodes[merge.right].end());
    nodes.push_back(both);
  }
}

TEST(CMeans, AgreesWithScikitFuzzy) {
  const CMeans model = fuzzy_c_means(kPoints, 3, {.tolerance = 1e-10});
  const Partition clusters = harden(model.predict(kPoints));
  ASSERT_EQ(renumber(clusters), kGroups);
  const Matrix expected{{0.43857172, 0.56058782}, {5.5213583, 5.47812187}, {11.0133519, 0.49570138}};
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    EXPECT_LT(squared_distance(model.centres.row(clusters[i]), expected.row(kGroups[i])), 1e-14);
  }
}

TEST(CMeans, PlacesAPointByTheFeaturesThatItHas) {
  const CMeans model{{{0, 0}, {3, 50}}};
  const double unknown = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(model.predict({{1, unknown}, {3, 50}, {unknown, unknown}}),
            (Matrix{{0.8, 0.2}, {0, 1}, {0.5, 0.5}}));
}

}  // namespace
}  // namespace fareflow
