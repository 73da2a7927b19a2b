#include "input/formats/sheet_cells.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/time.hpp"
#include "input/parse_number.hpp"

namespace fareflow::input {

CellStyle style_of(int format_id, const std::map<int, std::string>& own) {
  const auto found = own.find(format_id);
  if (found == own.end()) {
    const auto within = [&](int first, int last) { return format_id >= first && format_id <= last; };
    return {.is_time = within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58)};
  }
  const std::string_view format = found->second;
  if (format.find_first_not_of('0') == std::string_view::npos) return {.digits = format.size()};
  // Letters in quotes and brackets, or after an escape, are no fields of a date.
  for (std::size_t at = 0; at < format.size(); ++at) {
    const char letter = format[at];
    if (letter == '"' || letter == '[')
      at = std::min(format.find(letter == '[' ? ']' : '"', at + 1), format.size());
    if (letter == '\\' || letter == '_' || letter == '*') ++at;
    if (std::string_view("ymdhsYMDHS").find(letter) != std::string_view::npos) return {.is_time = true};
  }
  return {};
}

std::string SharedCells::spell(double number, std::size_t style) const {
  constexpr double kLastSerial = 73500;
  const auto [is_time, digits] = style < styles.size() ? styles[style] : CellStyle{};
  if (is_time && number >= 0 && number < kLastSerial) {
    const Seconds seconds = std::llround(number * kDay);
    if (number < 2) return format_clock(seconds);
    // The count from 1900 includes a 29 February that never was.
    const Day day_zero = counts_from_1904 ? new_year(1904) : new_year(1900) - (number < 61 ? 1 : 2);
    return format_time(start_of(day_zero) + seconds);
  }
  // A spreadsheet keeps 15 digits.
  std::string text = spell_number(number, 1e15, fmt::format("{:.15g}", number));
  if (text.size() < digits && all_digits(text)) text.insert(0, digits - text.size(), '0');
  return text;
}

void MergedCells::fill(std::int64_t line, std::vector<std::string>& cells) {
  std::erase_if(carried_, [&](const auto& entry) { return entry.second.first < line; });
  for (const auto& [column, carried] : carried_) {
    if (column >= cells.size()) cells.resize(column + 1);
    cells[column] = carried.second;
  }
  for (std::size_t column = 0; !last_lines_.empty() && column < cells.size(); ++column) {
    const auto range = last_lines_.find({line, column});
    if (range != last_lines_.end()) carried_[column] = {range->second, cells[column]};
  }
}

}  // namespace fareflow::input
