#include <algorithm>
#include <map>

#include <gtest/gtest.h>

#include "core/hash.hpp"
#include "output/sorter.hpp"
#include "output/totals.hpp"

namespace fareflow::output {
namespace {

/// From nothing in memory to everything.
constexpr std::size_t kBudgets[] = {1, 3000, 1 << 24};

/// Of up to 12 bytes, with many repeats, zeros and bytes above 127.
std::string some_key(std::uint64_t seed) {
  std::string key(mix(seed) % 13, '\0');
  for (std::size_t i = 0; i < key.size(); i += 5) key[i] = "\0a\xff"[combine(seed, i) % 3];
  return key;
}

TEST(Sorter, IsAStableSortUnderAnyBudget) {
  using Records = std::vector<std::pair<std::string, std::string>>;
  Records records;
  for (int i = 0; i < 2000; ++i)
    records.emplace_back(some_key(i), std::to_string(i) + std::string(i % 500 == 0 ? 9000 : 0, 'x'));
  Records expected = records;
  std::ranges::stable_sort(expected, {}, &Records::value_type::first);
  for (const std::size_t budget : kBudgets) {
    Sorter sorter({testing::TempDir(), budget});
    for (const auto& [key, payload] : records) sorter.add(key, payload);
    Records sorted;
    sorter.drain([&](std::string_view key, std::string_view payload) { sorted.emplace_back(key, payload); });
    EXPECT_EQ(sorted, expected) << budget;
  }
}

TEST(Totals, AddUpEachGroupOnceAndInOrderUnderAnyBudget) {
  using Groups = std::vector<std::pair<const std::vector<std::string>, double>>;
  const store::TableSchema schema{.columns = {{"from", store::Type::text}, {"to", store::Type::text}}};
  store::Batch batch{&schema};
  std::map<std::vector<std::string>, double> expected;
  for (int row = 0; row < 2000; ++row) {
    const std::vector<std::string> cells = {some_key(row % 40), some_key(row + 100)};
    for (const std::string& cell : cells) batch.values.push_back(batch.texts.add(cell));
    expected[cells] += row;
  }
  for (const std::size_t budget : kBudgets) {
    Totals totals(1, {testing::TempDir(), budget});
    totals.group_by(schema, {0, 1});
    for (std::size_t row = 0; row < batch.rows(); ++row) totals.of(batch, row)[0] += row;
    Groups groups;
    totals.drain([&](auto cells, auto sums) {
      groups.emplace_back(std::vector<std::string>(cells.begin(), cells.end()), sums[0]);
    });
    EXPECT_EQ(groups, Groups(expected.begin(), expected.end())) << budget;
  }
}

TEST(Totals, MatchNamesThatTwoTablesCodeDifferently) {
  Totals totals(1, {testing::TempDir(), 3000});
  for (const std::vector<std::string>& names : {std::vector<std::string>{"a", "b"}, {"b", "c"}}) {
    const store::TableSchema schema{.columns = {{"station", store::Type::name, "", names}}};
    const store::Batch batch{&schema, {0, 1, -1, 1}};
    totals.group_by(schema, {0});
    for (std::size_t row = 0; row < batch.rows(); ++row) ++totals.of(batch, row)[0];
  }
  std::string found;
  totals.drain(
      [&](auto cells, auto sums) { found += std::string(cells[0]) + std::to_string(int(sums[0])) + " "; });
  EXPECT_EQ(found, "2 a1 b3 c2 ");
}

}  // namespace
}  // namespace fareflow::output
