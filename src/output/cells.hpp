#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/results.hpp"

// How stored values are spelt, for all formats.
namespace fareflow::output {

/// Room for whatever write_value() writes.
inline constexpr std::size_t kValueBytes = 32;

bool is_number(store::Type type);
/// An id, a name or a text: what Batch::text() gives.
bool is_text(store::Type type);
/// Of a column that is_number(); NaN if unknown.
double number_in(const store::Batch& batch, std::size_t row, std::size_t column);

/// Writes a number, time, date or clock time that is not missing, and returns its end.
[[gnu::nonnull]] char* write_value(char* out, store::Type type, Value value);
/// Any cell as a CSV export shows it, without quotes.
void append_cell(std::string& out, const store::Batch& batch, std::size_t row, std::size_t column);
std::string cell_text(const store::Batch& batch, std::size_t row, std::size_t column);

/// `text`, or a copy in `scratch` with U+FFFD for each byte that is not UTF-8, as in some files' names.
std::string_view as_utf8(std::string_view text, std::string& scratch);

/// With `<` escaped too, so that no text can close a page's script or open a comment in it.
void append_json_string(std::string& json, std::string_view text);

std::optional<std::size_t> find_column(const store::TableSchema& table, std::string_view name);
/// Throws an InputError that lists the columns if there is none of this name.
std::size_t column_of(const store::TableSchema& table, std::string_view name);
/// All columns if there are no names.
std::vector<std::size_t> columns_of(const store::TableSchema& table, const std::vector<std::string>& names);

struct ColumnPair {
  std::size_t from;
  std::size_t to;
};
/// The columns that name a row's two ends, such as origin and destination.
std::optional<ColumnPair> find_ends(const store::TableSchema& table);

}  // namespace fareflow::output
