#include "output/cells.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace fareflow::output {
namespace {

/// A table has few dates, and spelling each anew took a fifth of an export's time.
char* write_known_date(char* out, Day day) {
  struct Known {
    Day day;
    std::array<char, 10> text;
  };
  thread_local std::array<Known, 1024> dates{};
  Known& known = dates[static_cast<std::size_t>(day) % dates.size()];
  if (known.day != day || known.text[0] == 0) write_date(known.text.data(), known.day = day);
  return std::ranges::copy(known.text, out).out;
}

}  // namespace

bool is_number(store::Type type) {
  using enum store::Type;
  return type == ordinal || type == small || type == integer || type == real || type == fraction;
}

bool is_text(store::Type type) {
  return type == store::Type::person || type == store::Type::name || type == store::Type::text;
}

double number_in(const store::Batch& batch, std::size_t row, std::size_t column) {
  const store::Type type = batch.schema->columns[column].type;
  const Value value = batch.value(row, column);
  const bool as_bits = type == store::Type::real || type == store::Type::fraction || value == kMissing;
  return as_bits ? to_number(value) : static_cast<double>(value);
}

char* write_value(char* out, store::Type type, Value value) {
  using enum store::Type;
  switch (type) {
    case time:
      out = write_known_date(out, day_of(value));
      *out = ' ';
      return write_clock(out + 1, time_of_day(value));
    case date:
      return write_known_date(out, static_cast<Day>(value));
    case clock:
      return write_clock(out, value < 0 ? time_of_day(value) : value);
    case real:
      return fmt::format_to(out, FMT_COMPILE("{}"), to_number(value));
    case fraction:
      return fmt::format_to(out, FMT_COMPILE("{}"), static_cast<float>(to_number(value)));
    default:
      return fmt::format_to(out, FMT_COMPILE("{}"), value);
  }
}

void append_cell(std::string& out, const store::Batch& batch, std::size_t row, std::size_t column) {
  const store::ColumnSchema& about = batch.schema->columns[column];
  const Value value = batch.value(row, column);
  if (is_text(about.type)) {
    out += batch.text(row, column);
  } else if (about.type == store::Type::flags) {
    for (std::size_t bit = 0, written = 0; bit < about.names.size(); ++bit) {
      if ((value >> bit & 1) != 0) out.append(written++ > 0 ? "|" : "").append(about.names[bit]);
    }
  } else if (value != kMissing) {
    char cell[kValueBytes];
    out.append(cell, write_value(cell, about.type, value) - cell);
  }
}

std::string cell_text(const store::Batch& batch, std::size_t row, std::size_t column) {
  std::string text;
  append_cell(text, batch, row, column);
  return text;
}

std::string_view as_utf8(std::string_view text, std::string& scratch) {
  if (is_ascii(text)) return text;
  scratch.clear();
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                        std::ssize(text), &character);
    scratch += bytes > 0 ? text.substr(0, bytes) : "\uFFFD";
    text.remove_prefix(std::max<std::ptrdiff_t>(bytes, 1));
  }
  return scratch;
}

void append_json_string(std::string& json, std::string_view text) {
  std::string scratch;
  json += '"';
  for (const char c : as_utf8(text, scratch)) {
    if (static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\' || c == '<') {
      fmt::format_to(std::back_inserter(json), "\\u{:04x}", static_cast<int>(c));
    } else {
      json += c;
    }
  }
  json += '"';
}

std::optional<std::size_t> find_column(const store::TableSchema& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, name, &store::ColumnSchema::name);
  return found == table.columns.end() ? std::nullopt
                                      : std::optional<std::size_t>(found - table.columns.begin());
}

std::size_t column_of(const store::TableSchema& table, std::string_view name) {
  if (const auto column = find_column(table, name)) return *column;
  throw InputError(
      fmt::format("table {} has no column '{}'. Its columns are {}", table.name, name,
                  fmt::join(table.columns | std::views::transform(&store::ColumnSchema::name), ", ")));
}

std::vector<std::size_t> columns_of(const store::TableSchema& table, const std::vector<std::string>& names) {
  std::vector<std::size_t> columns(names.empty() ? table.columns.size() : names.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = names.empty() ? i : column_of(table, names[i]);
    if (std::ranges::count(names, table.columns[columns[i]].name) > 1)
      throw InputError("the column " + names[i] + " is named twice");
  }
  return columns;
}

std::optional<ColumnPair> find_ends(const store::TableSchema& table) {
  constexpr const char* kEnds[][2] = {{"origin", "destination"},
                                      {"from_station", "to_station"},
                                      {"from_city", "to_city"},
                                      {"entry_station", "exit_station"},
                                      {"home", "work"}};
  for (const auto& names : kEnds) {
    const auto from = find_column(table, names[0]), to = find_column(table, names[1]);
    if (from && to) return ColumnPair{*from, *to};
  }
  return std::nullopt;
}

}  // namespace fareflow::output
