#include "learn/apriori.hpp"

#include <algorithm>
#include <map>

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/random.hpp"

namespace fareflow {
namespace {

using Basket = std::map<Item, Degree>;
using Batch = std::vector<Basket>;

Baskets pack(const Batch& batch) {
  Baskets baskets;
  for (const Basket& basket : batch) {
    for (const auto& [item, degree] : basket) baskets.add(item, degree);
    baskets.close();
  }
  return baskets;
}

/// Low items are commoner, and half of all are only partly in their basket.
Batch random_batch(std::uint64_t seed, int size, int items = 10) {
  Random random(seed, "baskets", 0);
  Batch batch(size);
  for (Basket& basket : batch) {
    for (int i = random.between(1, 7); i > 0; --i) {
      basket[random.below(random.between(1, items)) << 40] =
          random.chance(0.5) ? kFullDegree : random.between(1, 99);
    }
  }
  return batch;
}

std::vector<FrequentSet> brute_force(const Batch& batch, std::int64_t least) {
  std::map<std::pair<std::size_t, Itemset>, std::int64_t> counts;
  for (const Basket& basket : batch) {
    for (unsigned chosen = 1; chosen < 1U << basket.size(); ++chosen) {
      Itemset set;
      Degree least_degree = kFullDegree;
      for (unsigned bit = 0; const auto& [item, degree] : basket) {
        if ((chosen >> bit++ & 1) == 0) continue;
        set.push_back(item);
        least_degree = std::min(least_degree, degree);
      }
      counts[{set.size(), set}] += least_degree;
    }
  }
  std::vector<FrequentSet> sets;
  for (const auto& [key, count] : counts) {
    if (count >= least) sets.push_back({key.second, count});
  }
  return sets;
}

ItemsetCounts count(const Candidates& candidates, const Batch& batch) {
  ItemsetCounter counter(candidates);
  counter.add(pack(batch));
  return counter.counts();
}

/// Returns the number of passes that it took.
int finish(Apriori& miner, const std::vector<Batch>& batches, const AprioriSettings& settings) {
  int passes = 0;
  for (Candidates next = miner.next(settings); !next.empty(); next = miner.next(settings), ++passes) {
    ItemsetCounts counts;
    for (const Batch& batch : batches) counts.add(count(next, batch));
    miner.record(next, counts);
  }
  return passes;
}

TEST(Apriori, ABasketHoldsASetToItsLeastDegree) {
  Baskets baskets = pack({{{1, 100}, {2, 60}}, {{1, 30}, {3, 100}}, {}});
  for (const auto& [item, degree] : {std::pair(2, 20), {1, 100}, {2, 90}}) baskets.add(item, degree);
  baskets.close();
  EXPECT_EQ(frequent_itemsets(baskets, {.min_support = 0.5}),
            (std::vector<FrequentSet>{{{1}, 230}, {{2}, 150}, {{1, 2}, 150}}));
  EXPECT_EQ(frequent_itemsets(baskets, {.max_frequent = 1}), (std::vector<FrequentSet>{{{1}, 230}}));
  EXPECT_EQ(frequent_itemsets(baskets, {.max_size = 1}).size(), 3);
  EXPECT_TRUE(frequent_itemsets(Baskets(), {}).empty());
}

TEST(Apriori, AgreesWithBruteForce) {
  for (int seed = 0; seed < 30; ++seed) {
    const Batch batch = random_batch(seed, 100);
    const int least = 1 + seed % 10;
    // Little memory leaves no room to look ahead.
    const AprioriSettings settings{.min_support = least / 100.0,
                                   .memory_bytes = seed % 2 == 0 ? 1 << 18 : 1 << 30};
    EXPECT_EQ(frequent_itemsets(pack(batch), settings), brute_force(batch, least * kFullDegree)) << seed;
  }
  const Batch many_items = random_batch(1, 1500, 3000);
  EXPECT_EQ(frequent_itemsets(pack(many_items), {}), brute_force(many_items, kFullDegree));
}

TEST(Apriori, AnUpdateEqualsAFreshStart) {
  int rescans = 0;
  for (int seed = 0; seed < 40; ++seed) {
    const AprioriSettings settings{.min_support = 0.03, .margin = seed % 2 * 0.2};
    std::vector<Batch> days{random_batch(seed, 60), random_batch(seed + 100, 60)};
    Apriori miner;
    finish(miner, days, settings);

    miner.adjust(count(miner.kept(), days[1]), -1);
    days[1] = random_batch(seed + 200, 80, 14);
    miner.adjust(count(miner.kept(), days[1]), 1);
    rescans += finish(miner, days, settings);

    days[0].insert(days[0].end(), days[1].begin(), days[1].end());
    EXPECT_EQ(miner.frequent(settings), brute_force(days[0], 420)) << seed;
  }
  EXPECT_GT(rescans, 0);
}

TEST(Apriori, RescansNothingWhileTheBorderStays) {
  const AprioriSettings settings{.min_support = 0.02, .margin = 0.2};
  Apriori miner;
  finish(miner, {random_batch(1, 2000)}, settings);
  miner.adjust(count(miner.kept(), random_batch(2, 20)), 1);
  EXPECT_TRUE(miner.next(settings).empty());
}

TEST(Apriori, RefusesASupportWhoseCandidatesDoNotFit) {
  Basket everything;
  for (Item item = 0; item < 40; ++item) everything[item] = kFullDegree;
  for (const std::int64_t bytes : {1 << 10, 1 << 20}) {
    EXPECT_THROW(frequent_itemsets(pack({everything}), {.memory_bytes = bytes}), InputError);
  }
  EXPECT_EQ(frequent_itemsets(pack({everything}), {.max_size = 2, .memory_bytes = 1 << 20}).size(), 820);
}

TEST(KeyCounter, SumsAsAMapDoesOverManyBatches) {
  Random random(1, "keys", 0);
  KeyCounter counter;
  std::map<std::uint64_t, std::int64_t> expected;
  for (int i = 0; i < 200'000; ++i) {
    const std::uint64_t key = random.below(1024) << 46 | random.below(40);
    const auto amount = static_cast<std::uint8_t>(1 + random.below(255));
    counter.add(key, amount);
    expected[key] += amount;
  }
  EXPECT_EQ(unpack_counts(pack_counts(counter.take())), SparseCounts(expected.begin(), expected.end()));
  EXPECT_TRUE(counter.take().empty());
}

}  // namespace
}  // namespace fareflow
