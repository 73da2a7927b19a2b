#include "output/report/json.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace fareflow::output::report {
namespace {

constexpr int kRealDigits = 8;  // a metre, in degrees
constexpr int kFractionDigits = 4;

/// Ends a list whose every item was followed by a comma.
void close_list(std::string& json, char bracket) {
  if (json.back() == ',') json.pop_back();
  json += bracket;
}

template <class... Format>
void append_number(std::string& json, auto number, Format... format) {
  char text[32];
  json.append(text, std::to_chars(text, std::end(text), number, format...).ptr);
}

void append_cell(std::string& json, store::Type type, Value value, const TextPool& texts) {
  using enum store::Type;
  const bool is_real = type == real || type == fraction;
  if (type == text) {
    append_json_string(json, texts[value]);
  } else if (value == kMissing || (type == name && value < 0) ||
             (is_real && !std::isfinite(to_number(value)))) {
    json += "null";
  } else if (!is_real) {
    append_number(json, value);
  } else if (const double number = to_number(value); type == fraction && std::abs(number) >= 1000) {
    append_number(json, std::round(number));
  } else {
    append_number(json, number, std::chars_format::general, type == real ? kRealDigits : kFractionDigits);
  }
}

void append_column(std::string& json, const Sheet& sheet, std::size_t place) {
  const store::ColumnSchema& column = sheet.columns[place];
  std::vector<bool> used(column.names.size());
  json += R"({"values":[)";
  for (std::size_t i = place; i < sheet.values.size(); i += sheet.columns.size()) {
    const Value value = sheet.values[i];
    append_cell(json, column.type, value, sheet.texts);
    json += ',';
    if (column.type == store::Type::name && value >= 0) used[value] = true;
  }
  close_list(json, ']');
  if (column.type == store::Type::date) json += R"(,"type":"date")";
  if (column.type == store::Type::clock) json += R"(,"type":"clock")";
  if (column.type == store::Type::name) {
    json += R"(,"names":{)";
    for (std::size_t code = 0; code < used.size(); ++code) {
      if (!used[code]) continue;
      json += fmt::format(R"("{}":)", code);
      append_json_string(json, column.names[code]);
      json += ',';
    }
    close_list(json, '}');
  }
  json += '}';
}

}  // namespace

void append_sheet(std::string& json, const Sheet& sheet) {
  append_json_string(json, sheet.name);
  json += fmt::format(R"(:{{"hidden":{},"leftOut":{},"rest":{},"columns":{{)", sheet.hidden, sheet.left_out,
                      sheet.rest);
  for (std::size_t place = 0; place < sheet.columns.size(); ++place) {
    append_json_string(json, sheet.columns[place].name);
    json += ':';
    append_column(json, sheet, place);
    json += ',';
  }
  close_list(json, '}');
  json += '}';
}

}  // namespace fareflow::output::report
