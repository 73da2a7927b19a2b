#include "input/formats/simple_cells.hpp"

#include <gtest/gtest.h>

#include "core/hash.hpp"
#include "input/formats/delimited.hpp"

namespace fareflow::input {
namespace {

TEST(SimpleCells, AreArrowsCellsOrNone) {
  const std::vector<std::string> usual{"", "a", "武汉南", "2019-01-01 00:03:00", "\"b\"", "\"\"", " "};
  const std::vector<std::string> odd{"\"", "\"a,b\"", "5\" disk", "\"x\"\"y\"", "\r", "\n", ",", "\"a\"b"};
  int simple = 0;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    std::uint64_t state = seed << 32;
    const auto draw = [&](std::size_t count) { return mix(++state * kGoldenRatio) % count; };
    const std::size_t width = 2 + draw(12);
    const std::size_t rows = 1 + draw(6);
    std::string text;
    for (std::size_t cell = 1; cell <= rows * width; ++cell) {
      text += draw(40) == 0 ? odd[draw(odd.size())] : usual[draw(usual.size())];
      text += cell % width != 0 ? "," : seed % 2 == 0 ? "\n" : "\r\n";
    }

    SimpleCells cells;
    if (!cells.split(text, ',', width)) continue;
    ++simple;
    std::vector<std::vector<std::string_view>> columns(width, std::vector<std::string_view>(cells.rows()));
    for (std::size_t column = 0; column < width; ++column) cells.fill(column, columns[column]);
    std::string_view rest = text;
    for (std::size_t row = 0; row < cells.rows(); ++row) {
      const Record record = split_record(rest, ',');
      ASSERT_EQ(record.cells.size(), width) << text;
      for (std::size_t column = 0; column < width; ++column)
        ASSERT_EQ(columns[column][row], record.cells[column]) << text;
      rest.remove_prefix(record.bytes);
    }
    ASSERT_EQ(rest, "");
  }
  EXPECT_GT(simple, 800);
  EXPECT_LT(simple, 1600);
}

}  // namespace
}  // namespace fareflow::input
