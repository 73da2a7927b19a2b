#include <algorithm>
#include <set>

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "simulate/draws.hpp"
#include "simulate/population.hpp"
#include "simulate/rows.hpp"
#include "simulate/simulation.hpp"

// What the populations look like is tested on the command's files, in tests/pipeline/test_generate.py.
namespace fareflow::simulate {
namespace {

std::vector<std::string> chunk_of(Simulation& simulation, std::int64_t chunk) {
  std::vector<Rows> files(simulation.large_files().size());
  const std::int64_t rows = simulation.write_chunk(chunk, files);
  std::vector<std::string> texts(files.size());
  std::ranges::transform(files, texts.begin(), &Rows::text);
  EXPECT_EQ(rows, std::ranges::count(texts.front(), '\n'));
  return texts;
}

std::multiset<std::string> all_rows(Simulation& simulation) {
  std::multiset<std::string> rows;
  for (std::int64_t chunk = 0; chunk < simulation.chunks(); ++chunk) {
    for (const std::string& text : chunk_of(simulation, chunk)) {
      for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = text.find('\n', start);
        rows.insert(text.substr(start, end - start));
      }
    }
  }
  return rows;
}

TEST(Choice, DrawsInProportionAndNeverAWeightOfZero) {
  const std::vector<double> weights = {5, 0, 1, 3, 0, 11};
  const Choice choice(weights.size(), [&](std::size_t number) { return weights[number]; });
  Random random(1, "test", 0);
  std::vector<double> counts(weights.size());
  for (int draw = 0; draw < 200'000; ++draw) ++counts[choice.draw(random)];
  for (std::size_t number = 0; number < weights.size(); ++number) {
    EXPECT_NEAR(counts[number], 10'000 * weights[number], 400 * std::sqrt(weights[number]));
  }
}

TEST(Events, HaveTheMeanAndVarianceOfAPoissonDistribution) {
  constexpr int kDraws = 4000;
  Random random(1, "test", 0);
  for (const double mean : {0.3, 8.0, 1200.0}) {
    double sum = 0;
    double squares = 0;
    for (int draw = 0; draw < kDraws; ++draw) {
      const double error = events(random, mean) - mean;
      sum += error;
      squares += error * error;
    }
    EXPECT_NEAR(sum / kDraws, 0, 4 * std::sqrt(mean / kDraws));
    EXPECT_NEAR(squares / kDraws, mean, 0.15 * mean);
  }
}

TEST(InventedNames, AreAllDifferent) {
  Random random(1, "test", 0);
  const std::vector<std::string> names = invented_names(random);
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
}

TEST(Rows, WritesEachKindOfField) {
  Rows rows("header");
  rows.add(PersonId{0xa1}, Timestamps({0, 0})(kDay + 61), Word("北京"), std::string(60, 'x'), -7,
           Decimal{0.126, 2}, Decimal{std::nan("")}, Position{1.5, 2});
  EXPECT_EQ(rows.view(), "header\n00000000000000a1,1970-01-02 00:01:01,北京," + std::string(60, 'x') +
                             ",-7,0.13,,1.50000,2.00000\n");
}

TEST(Simulation, AChunkDoesNotDependOnThoseMadeBefore) {
  for (const auto make : {rail_simulation, metro_simulation}) {
    const Options options{.people = 300, .days = 9, .chunk_rows = 200};
    const auto in_order = make(options);
    ASSERT_GT(in_order->chunks(), 2);
    chunk_of(*in_order, 0);
    chunk_of(*in_order, 1);
    EXPECT_EQ(chunk_of(*in_order, 2), chunk_of(*make(options), 2));
  }
}

TEST(Simulation, TheSeedChangesTheRowsAndTheChunkSizeDoesNot) {
  for (const auto make : {rail_simulation, metro_simulation}) {
    const auto rows = all_rows(*make({.people = 200, .days = 5}));
    EXPECT_EQ(rows, all_rows(*make({.people = 200, .days = 5, .chunk_rows = 50})));
    EXPECT_NE(rows, all_rows(*make({.people = 200, .days = 5, .seed = 2})));
  }
}

TEST(Simulation, ChunksStaySmallInAHugePopulation) {
  const Options options{.people = kMostPeople, .days = 1500, .chunk_rows = 20'000};
  for (const auto make : {rail_simulation, metro_simulation}) {
    const auto simulation = make(options);
    const auto rows = std::ranges::count(chunk_of(*simulation, simulation->chunks() - 2).front(), '\n');
    EXPECT_GT(rows, options.chunk_rows / 4);
    EXPECT_LT(rows, options.chunk_rows);
  }
}

TEST(Simulation, RefusesOptionsOutOfRange) {
  for (const auto make : {rail_simulation, metro_simulation}) {
    EXPECT_THROW(make({.people = 0}), InputError);
    EXPECT_THROW(make({.people = kMostPeople + 1}), InputError);
    EXPECT_THROW(make({.people = 1, .days = 0}), InputError);
    EXPECT_THROW(make({.people = 1, .days = 100'000}), InputError);
  }
}

}  // namespace
}  // namespace fareflow::simulate
