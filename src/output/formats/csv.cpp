#include "output/formats/csv.hpp"

#include <algorithm>
#include <array>

#include "output/cells.hpp"

namespace fareflow::output {
namespace {

constexpr std::size_t kCsvPieceBytes = 1 << 18;  // stays in the cache until it is written

/// The bytes that put a cell in quotes. A spreadsheet may split at semicolons or tabs instead, and would find
/// a formula after one.
constexpr auto kQuotedFor = [] {
  std::array<std::array<bool, 256>, 2> quoted{};
  for (const unsigned char c : std::string_view(",\"\n\r")) quoted[0][c] = quoted[1][c] = true;
  quoted[1][';'] = quoted[1]['\t'] = true;
  return quoted;
}();

constexpr std::size_t most_csv_bytes(std::string_view text) { return 2 * text.size() + 3; }

char* write_csv_text(char* out, std::string_view text, Audience audience) {
  const bool guarded = audience == Audience::spreadsheets;
  bool quoted = false;
  for (const unsigned char c : text) quoted |= kQuotedFor[guarded ? 1 : 0][c];
  if (quoted) *out++ = '"';
  if (guarded && text.substr(0, 1).find_first_of("=+-@\t\r") == 0) *out++ = '\'';
  if (!quoted) return std::ranges::copy(text, out).out;
  for (const char c : text) out = std::fill_n(out, c == '"' ? 2 : 1, c);
  *out++ = '"';
  return out;
}

/// Excel shows twelve digits and more as 1.23457E+11, and saves them so.
bool is_spoilt_as_number(std::string_view text) {
  return (text.size() > 11 || (text.size() > 1 && text[0] == '0')) &&
         std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

class CsvWriter {
 public:
  CsvWriter(const store::TableSchema& table, Audience audience, const Write& write)
      : audience_(audience), write_(write) {
    std::string header = audience == Audience::spreadsheets ? "\uFEFF" : "";
    for (const store::ColumnSchema& column : table.columns) {
      header.append(column.name) += &column == &table.columns.back() ? '\n' : ',';
      Column& own = columns_.emplace_back(column.type);
      std::size_t longest = kValueBytes;
      for (const std::string& name : column.names) {
        longest = std::max(longest, own.names.emplace_back(csv_cell(name, audience)).size());
        written.numeric_texts |= is_spoilt_as_number(name);
      }
      row_bytes_ += 1 + longest * (column.type == store::Type::flags ? column.names.size() + 1 : 1);
    }
    write(header);
  }

  void add(const store::Batch& batch) {
    const Value* value = batch.values.data();
    // Room for a last row that holds all the batch's text. Pages that stay unused cost nothing.
    const std::size_t room = kCsvPieceBytes + row_bytes_ + most_csv_bytes(batch.texts.bytes);
    if (room > room_) buffer_ = std::make_unique_for_overwrite<char[]>(room_ = room);
    char* out = buffer_.get();
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      const char* start = out;
      for (const Column& column : columns_) {
        out = write_cell(out, column, *value++, batch.texts);
        *out++ = ',';
      }
      if (out == start + 1) out = std::copy_n("\"\",", 3, out - 1);  // readers skip an empty line
      out[-1] = '\n';
      if (out < buffer_.get() + kCsvPieceBytes && row + 1 < rows) continue;
      write_({buffer_.get(), out});
      out = buffer_.get();
    }
    written.rows += static_cast<std::int64_t>(batch.rows());
  }

  CsvWritten written;

 private:
  struct Column {
    store::Type type;
    std::vector<std::string> names;  ///< as cells
  };

  char* write_cell(char* out, const Column& column, Value value, const TextPool& texts) {
    switch (column.type) {
      case store::Type::name:
        return value < 0 ? out : std::ranges::copy(column.names[value], out).out;
      case store::Type::text:
        written.numeric_texts = written.numeric_texts || is_spoilt_as_number(texts[value]);
        return write_csv_text(out, texts[value], audience_);
      case store::Type::flags:
        for (std::size_t bit = 0; bit < column.names.size() && value >> bit != 0; ++bit) {
          if ((value >> bit & 1) == 0) continue;
          out = std::ranges::copy(column.names[bit], out).out;
          if (value >> bit > 1) *out++ = '|';
        }
        return out;
      default:
        return value == kMissing ? out : write_value(out, column.type, value);
    }
  }

  Audience audience_;
  const Write& write_;
  std::vector<Column> columns_;
  std::size_t row_bytes_ = 0;  ///< at most, without texts
  std::size_t room_ = 0;
  std::unique_ptr<char[]> buffer_;
};

}  // namespace

std::string csv_cell(std::string_view text, Audience audience) {
  std::string cell(most_csv_bytes(text), '\0');
  cell.resize(write_csv_text(cell.data(), text, audience) - cell.data());
  return cell;
}

CsvWritten write_csv(Selection& table, Audience audience, const Write& write) {
  CsvWriter writer(table.schema(), audience, write);
  table.for_each_batch([&](const store::Batch& batch) { writer.add(batch); });
  return writer.written;
}

}  // namespace fareflow::output
