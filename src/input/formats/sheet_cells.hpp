#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What the cells of xls and xlsx have in common.
namespace fareflow::input {

/// What a number format makes of a number.
struct CellStyle {
  bool is_time = false;
  std::size_t digits = 0;  ///< `00000` shows 7 as 00007
};

/// `own` are the formats that the workbook spells out, by id. The other ids are built in.
CellStyle style_of(int format_id, const std::map<int, std::string>& own);

/// What the sheets of one workbook share.
struct SharedCells {
  std::string file;
  std::vector<std::string> strings;
  std::vector<CellStyle> styles;
  bool counts_from_1904 = false;

  /// A time keeps its date and its seconds, whichever of them the style shows.
  std::string spell(double number, std::size_t style) const;
};

/// A cell that is merged with those below it holds for each of their rows.
class MergedCells {
 public:
  void add(std::int64_t first_line, std::int64_t last_line, std::size_t column) {
    last_lines_[{first_line, column}] = last_line;
  }
  /// Takes the rows in order.
  void fill(std::int64_t line, std::vector<std::string>& cells);

 private:
  std::map<std::pair<std::int64_t, std::size_t>, std::int64_t> last_lines_;  ///< by first line and column
  std::map<std::size_t, std::pair<std::int64_t, std::string>>
      carried_;  ///< by column: until which line, and what
};

}  // namespace fareflow::input
