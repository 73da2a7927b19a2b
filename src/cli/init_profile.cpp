#include "cli/init_profile.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "input/parse_number.hpp"
#include "input/parse_time.hpp"
#include "input/words.hpp"

namespace fareflow::cli {
namespace {

std::size_t filled_cells(const std::vector<std::string>& row) {
  return std::ranges::count_if(row, [](const std::string& cell) { return !trim(cell).empty(); });
}

/// Plain digits are a time only if they spell one out, or if the header speaks of time.
Content content_of(const std::string& cell, ColumnProfile& column) {
  std::uint32_t clues = 0;
  const auto number = input::parse_number(cell, input::Expect::anything, input::DecimalMark::point, clues);
  const auto mentions = [&](std::string_view word) { return column.key.find(word) != std::string::npos; };
  const bool of_time = mentions("time") || mentions("date") || mentions("departure") || mentions("arrival") ||
                       mentions("时间");
  const input::ParsedTime time = input::parse_time(fold(cell), {});
  const bool spelt_out = !number || cell.size() == 8 || cell.size() == 14;
  if (time.needs_order || (time.clock != kNoTime && (spelt_out || of_time))) {
    column.clues |= time.clues;
    column.needs_date_order |= time.needs_order;
    column.in_utc |= time.offset == 0;
    return (time.needs_order ? cell.size() > 8 : time_of_day(time.clock) != 0) ? Content::time
                                                                               : Content::date;
  }
  if (number) return cell.find_first_of(".,") == std::string::npos ? Content::whole : Content::decimal;
  return cell.find(':') != std::string::npos && input::parse_clock(fold(cell)) ? Content::clock
                                                                               : Content::text;
}

void look_at(const input::Grid& rows, std::size_t place, ColumnProfile& column) {
  for (const auto& row : rows) {
    if (const std::string cell = normalise(row[place]); !input::means_missing(cell)) ++column.values[cell];
  }
  std::map<Content, std::size_t> seen;
  for (const auto& [cell, count] : column.values) {
    seen[content_of(cell, column)] += count;
    column.filled += count;
  }
  // Some times fall on midnight, and some prices are whole.
  for (const auto& [fine, coarse] :
       {std::pair{Content::time, Content::date}, {Content::decimal, Content::whole}}) {
    if (seen[fine] > 0) seen[fine] += std::exchange(seen[coarse], 0);
  }
  const auto usual = std::ranges::max_element(seen, {}, [](const auto& entry) { return entry.second; });
  if (column.filled > 0)
    column.content = 4 * usual->second >= 3 * column.filled ? usual->first : Content::text;
}

/// A header holds no time, and its names do not come again below it as a record's values do.
bool is_header(const input::Grid& rows) {
  std::size_t numbers = 0;
  for (const std::string& cell : rows[0]) {
    ColumnProfile scratch;
    const Content content = content_of(normalise(cell), scratch);
    if (content == Content::time || content == Content::date || content == Content::decimal) return false;
    if (content == Content::whole) ++numbers;
  }
  // The header of a matrix may be numbers after its corner.
  return numbers == 0 || (numbers > 2 && !input::all_digits(trim(rows[0][0])));
}

}  // namespace

TableProfile profile(input::Preview preview) {
  TableProfile table{std::move(preview.names), std::move(preview.rows)};
  input::Grid& rows = table.rows;
  if (table.header.empty() && !rows.empty()) {
    std::size_t fullest = 0;
    for (const auto& row : rows) fullest = std::max(fullest, filled_cells(row));
    rows.erase(rows.begin(),
               std::ranges::find_if(rows, [&](const auto& row) { return 2 * filled_cells(row) > fullest; }));
    if (!rows.empty() && is_header(rows)) {
      table.header = rows.front();
      rows.erase(rows.begin());
    }
  }
  table.columns.resize(rows.empty() ? table.header.size() : rows[0].size());
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    ColumnProfile& column = table.columns[place];
    if (!table.header.empty()) column.key = input::header_key(table.header[place]);
    const bool by_name = !column.key.empty() && !input::all_digits(column.key) &&
                         std::ranges::count(table.header, table.header[place]) == 1;
    column.name = by_name ? normalise(table.header[place]) : std::to_string(place + 1);
    look_at(rows, place, column);
  }
  return table;
}

}  // namespace fareflow::cli
