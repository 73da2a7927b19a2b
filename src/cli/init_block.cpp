#include "cli/init_block.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace fareflow::cli {
namespace {

class BlockWriter {
 public:
  BlockWriter(const TableProfile& table, Guess guess) : table_(table), guess_(std::move(guess)) {}

  std::vector<std::string> write() {
    if (table_.header.empty()) lines_.emplace_back("header: false");
    if (guess_.shape == input::Shape::tides)
      lines_.emplace_back("# TIDES fare_transactions, whose columns are known");
    if (guess_.shape == input::Shape::matrix)
      lines_.emplace_back("# a wide matrix, with a column for each destination");
    const std::string when = boardings_name_routes(table_, guess_) ? route_of_boardings() : "";
    write_columns();
    if (!when.empty()) lines_.push_back(when);
    write_values();
    write_spellings();
    return lines_;
  }

 private:
  std::string names_of(const std::vector<int>& columns) const {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const int column : columns) names.push_back(table_.columns[column].name);
    return names.empty() ? "null" : one_or_list(names);
  }

  std::string route_of_boardings() {
    std::string vehicle;
    if (const auto role = guess_.roles.extract("vehicle"))
      vehicle = ", vehicle: " + names_of(role.mapped().columns);
    return fmt::format(
        "when: {{board: {{line: {}, station: null{}}}}}  # GUESS: in a bus's row, the station is its route",
        names_of(guess_.roles["station"].columns), vehicle);
  }

  void write_columns() {
    std::vector<bool> used(table_.columns.size());
    if (!guess_.roles.empty()) lines_.emplace_back("columns:");
    for (const input::Role& role : guess_.schema->roles) {
      const auto found = guess_.roles.find(role.name);
      if (found == guess_.roles.end()) continue;
      const auto& [columns, certain] = found->second;
      for (const int column : columns) used[column] = true;
      const char* remark = certain ? "" : "  # GUESS";
      if (columns.empty())
        remark = "  # GUESS: its values do not fit. To use it, map its words under `values`";
      lines_.push_back(fmt::format("  {}: {}{}", role.name, names_of(columns), remark));
    }
    for (const std::string& role : guess_.missing) {
      const char* example = role == "action" ? "board" : role == "date" ? "2019-01-05" : "VALUE";
      lines_.push_back(fmt::format(
          "# constants: {{{0}: {1}}}  # EDIT: no column for {0} was found. Give it here, or name its column",
          role, example));
    }
    std::vector<std::string> unused;
    for (std::size_t column = 0; column < used.size(); ++column) {
      if (!used[column]) unused.push_back(scalar(table_.columns[column].name));
    }
    if (!unused.empty() && !guess_.roles.empty())
      lines_.push_back(fmt::format("# other columns: {}", fmt::join(unused, ", ")));
  }

  void write_values() {
    std::vector<std::string> lines;
    if (!guess_.free_fare.empty()) {
      lines.push_back(
          fmt::format("action: {{entry: [\"{}\"], exit: otherwise}}  # GUESS: only an exit is charged",
                      guess_.free_fare));
    }
    for (const input::Role& role : guess_.schema->roles) {
      const auto source = guess_.roles.find(role.name);
      if (role.kind != input::Kind::choice || source == guess_.roles.end() ||
          source->second.columns.empty() || (role.name == "action" && !guess_.free_fare.empty()))
        continue;
      std::vector<std::string> unknown = unknown_words(role, table_.columns[source->second.columns[0]]);
      if (unknown.empty()) continue;
      unknown.resize(std::min<std::size_t>(unknown.size(), 20));
      lines.push_back(fmt::format("{}: {{{}: []}}  # EDIT: put each of these in its list: {}", role.name,
                                  fmt::join(role.choices, ": [], "), one_or_list(unknown)));
    }
    if (!lines.empty()) lines_.emplace_back("values:");
    for (const std::string& line : lines) lines_.push_back("  " + line);
  }

  void write_spellings() {
    const bool all_count = guess_.shape != input::Shape::plain;
    ColumnProfile all;
    for (int place = 0; place < std::ssize(table_.columns); ++place) {
      const auto holds = [&](const auto& role) { return std::ranges::count(role.second.columns, place) > 0; };
      const ColumnProfile& column = table_.columns[place];
      if (column.content != Content::time && column.content != Content::date) continue;
      if (!all_count && std::ranges::none_of(guess_.roles, holds)) continue;
      all.clues |= column.clues;
      all.needs_date_order |= column.needs_date_order;
      all.in_utc |= column.in_utc;
    }
    if (all.needs_date_order ||
        (all.clues & (input::kEitherDate | input::kDayFirst | input::kMonthFirst)) == input::kEitherDate)
      lines_.emplace_back("# date_order: dmy  # EDIT: dmy, mdy or ymd, which the first rows do not show");
    if (all.in_utc)
      lines_.emplace_back(
          "# timezone: Asia/Shanghai  # EDIT: the times are in UTC, so name the local clock's zone");
  }

  const TableProfile& table_;
  Guess guess_;
  std::vector<std::string> lines_;
};

}  // namespace

std::string scalar(const std::string& text) {
  const bool plain = !text.empty() &&
                     text.find_first_of(":#,[]{}&*!|>'\"%@`?~\\\t\r\n") == std::string::npos &&
                     trim(text) == text && !text.starts_with('-') && fold(text) != "null";
  return plain ? text : fmt::format("{:?}", text);
}

std::string one_or_list(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), scalar);
  return texts.size() == 1 ? texts[0] : fmt::format("[{}]", fmt::join(texts, ", "));
}

std::vector<std::string> block_lines(const TableProfile& table, Guess guess) {
  return BlockWriter(table, std::move(guess)).write();
}

}  // namespace fareflow::cli
