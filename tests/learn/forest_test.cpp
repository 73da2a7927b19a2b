#include "learn/forest.hpp"

#include <numeric>

#include <gtest/gtest.h>

#include "core/archive.hpp"
#include "core/random.hpp"

namespace fareflow {
namespace {

/// Three classes in rings around the origin of the first two features; the other two are noise.
LabelledRows rings(int count, std::uint64_t seed, double mislabelled = 0) {
  Random random(seed, "rings", 0);
  LabelledRows rows;
  for (int i = 0; i < count; ++i) {
    std::array<float, 4> row{};
    for (float& value : row) value = static_cast<float>(random.uniform(-1, 1));
    const auto ring = std::min(static_cast<int>(std::hypot(row[0], row[1]) * 2.2), 2);
    rows.add(row, random.chance(mislabelled) ? random.below(3) : ring, i);
  }
  return rows;
}

double accuracy(std::span<const ClassShares> votes, const LabelledRows& rows) {
  double right = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    right += std::ranges::max_element(votes[i]) - votes[i].begin() == rows.classes[i];
  return right / static_cast<double>(rows.size());
}

TEST(Binning, KeepsOrderAndTellsRareValuesApart) {
  std::vector<float> values(10'000, 0);
  for (int i = 1; i <= 100; ++i) values.insert(values.end(), {static_cast<float>(i), static_cast<float>(-i)});
  const Binning binning(values, 1);
  for (int i = -100; i < 100; ++i) EXPECT_EQ(binning.bin(0, i) + 1, binning.bin(0, i + 1));
  EXPECT_EQ(binning.bin(0, -0.0F), binning.bin(0, 0));
  EXPECT_EQ(binning.bin(0, NAN), binning.bin(0, -1e30F));
  EXPECT_EQ(binning.bin(0, INFINITY), binning.bin(0, 100));
}

TEST(Forest, LearnsACurvedBoundaryAndNamesItsFeatures) {
  const LabelledRows seen = rings(3000, 1), unseen = rings(5000, 2);
  const Forest forest = grow_forest(seen, {.trees = 40, .leaf_rows = 2});
  ForestScorer scorer;
  const double held_out = accuracy(scorer.vote(forest, unseen.values), unseen);
  EXPECT_GT(held_out, 0.96);
  EXPECT_NEAR(accuracy(vote_out_of_bag(forest, seen), seen), held_out, 0.015);
  EXPECT_NEAR(accuracy(scorer.vote(forest, unseen.values, 0.9F), unseen), held_out, 0.003);
  EXPECT_GT(forest.importance[0] + forest.importance[1], 0.9);
}

TEST(Forest, SendsRowsWhereAPlainWalkDoes) {
  const LabelledRows rows = rings(1001, 3, 0.3);
  const Forest forest = grow_forest(rows, {.trees = 5, .leaf_rows = 1});
  std::vector<std::uint32_t> all(rows.size());
  std::iota(all.begin(), all.end(), 0);
  RowBlock block;
  block.load(forest.binning, rows.values, all);
  for (const Forest::Voter& voter : forest.voters) {
    const auto leaves = block.descend(voter.tree);
    for (const std::uint32_t row : all) {
      std::uint32_t at = 0;
      for (Tree::Node node; !(node = voter.tree.nodes[at]).leaf();) {
        at = node.left +
             (forest.binning.bin(node.feature, rows.values[row * 4 + node.feature]) > node.threshold);
      }
      ASSERT_EQ(leaves[row], at);
    }
  }
}

TEST(Forest, LeavesAGroupOutWhole) {
  // Each group repeats one row with a random class, which only a tree that saw the group can know.
  const LabelledRows single = rings(300, 4, 1);
  LabelledRows rows;
  for (std::size_t i = 0; i < 10 * single.size(); ++i) {
    rows.add(std::span(single.values).subspan(i / 10 * 4, 4), single.classes[i / 10], i / 10);
  }
  const Forest forest = grow_forest(rows, {.trees = 30});
  EXPECT_GT(accuracy(ForestScorer().vote(forest, rows.values), rows), 0.95);
  EXPECT_LT(accuracy(vote_out_of_bag(forest, rows), rows), 0.45);
}

TEST(Forest, ChoosesLargerLeavesForNoisierLabels) {
  EXPECT_LE(choose_leaf_rows(rings(1500, 5), {}), 5);
  EXPECT_GE(choose_leaf_rows(rings(1500, 5, 0.6), {}), 10);
}

TEST(Forest, VotesAlikeOnceSaved) {
  const LabelledRows rows = rings(500, 6);
  const Forest forest = grow_forest(rows, {.trees = 10});
  EXPECT_EQ(vote_out_of_bag(from_bytes<Forest>(to_bytes(forest)), rows), vote_out_of_bag(forest, rows));
}

TEST(Forest, GrowsOnOneRow) {
  LabelledRows rows;
  rows.add(std::array{1.0F}, 1, 0);
  EXPECT_EQ(ForestScorer().vote(grow_forest(rows, {}), rows.values)[0][1], 1);
}

}  // namespace
}  // namespace fareflow
