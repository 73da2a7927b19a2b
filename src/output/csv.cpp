#include "output/csv.hpp"

#include <algorithm>

#include <fmt/compile.h>
#include <fmt/format.h>

namespace fareflow::output {
namespace {

void append_text(std::string& out, std::string_view text, Audience audience) {
  const bool formula = audience == Audience::spreadsheets && text.substr(0, 1).find_first_of("=+-@\t\r") == 0;
  // A spreadsheet may split at semicolons or tabs instead, and would find a formula after one.
  const auto is_special = [audience](char c) {
    return c == ',' || c == '"' || c == '\n' || c == '\r' ||
           (audience == Audience::spreadsheets && (c == ';' || c == '\t'));
  };
  const bool quoted = std::ranges::any_of(text, is_special);
  if (quoted) out += '"';
  if (formula) out += '\'';
  if (!quoted) {
    out += text;
    return;
  }
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

/// Writes a value that is no text and is not missing, and returns its end.
char* write_value(char* out, store::Type type, Value value) {
  using enum store::Type;
  switch (type) {
    case time:
      return write_time(out, value);
    case date:
      return write_date(out, static_cast<Day>(value));
    case clock:
      return fmt::format_to(out, "{:02}:{:02}:{:02}", value / kHour, value / kMinute % 60, value % kMinute);
    case real:
      return fmt::format_to(out, FMT_COMPILE("{}"), to_number(value));
    case fraction:
      return fmt::format_to(out, FMT_COMPILE("{}"), static_cast<float>(to_number(value)));
    default:
      return fmt::format_to(out, FMT_COMPILE("{}"), value);
  }
}

void append_flags(std::string& out, const std::vector<std::string>& names, Value bits) {
  for (std::size_t bit = 0, written = 0; bit < names.size(); ++bit) {
    if ((bits >> bit & 1) != 0) out.append(written++ > 0 ? "|" : "").append(names[bit]);
  }
}

}  // namespace

void write_csv(store::TableReader& table, Audience audience,
               const std::function<void(std::string_view)>& write) {
  using enum store::Type;
  const auto& columns = table.schema().columns;
  std::string out = audience == Audience::spreadsheets ? "\xEF\xBB\xBF" : "";
  std::vector<std::vector<std::string>> spelled;  // each column's names, as cells
  for (const store::ColumnSchema& column : columns) {
    out.append(column.name) += &column == &columns.back() ? '\n' : ',';
    auto& cells = spelled.emplace_back();
    for (const std::string& each : column.names) append_text(cells.emplace_back(), each, audience);
  }
  write(out);

  table.for_each_batch([&](const store::Batch& batch) {
    out.clear();
    const Value* value = batch.values.data();
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      for (std::size_t c = 0; c < columns.size(); ++c, ++value) {
        const store::Type type = columns[c].type;
        if (type == name) {
          if (*value >= 0) out += spelled[c][*value];
        } else if (type == person || type == text) {
          append_text(out, batch.texts[type == person ? batch.ids[*value] : *value], audience);
        } else if (type == flags) {
          append_flags(out, columns[c].names, *value);
        } else if (*value != kMissing) {
          char cell[48];
          out.append(cell, write_value(cell, type, *value) - cell);
        }
        out += ',';
      }
      out.back() = '\n';
    }
    write(out);
  });
}

}  // namespace fareflow::output
