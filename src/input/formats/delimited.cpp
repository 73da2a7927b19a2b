#include "input/formats/delimited.hpp"

#include <algorithm>
#include <climits>
#include <stdexcept>
#include <utility>

#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>
#include <boost/algorithm/string/replace.hpp>

#include "input/formats/records.hpp"
#include "input/formats/simple_cells.hpp"
#include "input/formats/window.hpp"

namespace fareflow::input {
namespace {

arrow::csv::ParseOptions options_for(char delimiter) {
  auto options = arrow::csv::ParseOptions::Defaults();
  options.delimiter = delimiter;
  options.newlines_in_values = true;
  options.ignore_empty_lines = false;  // they count as lines
  return options;
}

template <class Take>
auto visitor(Take take) {
  return [take](const std::uint8_t* data, std::uint32_t size, bool /*quoted*/) mutable {
    take(std::string_view(reinterpret_cast<const char*>(data), size));
    return arrow::Status::OK();
  };
}

/// Records of delimited text, as Arrow's parser cuts them. It is asked only if they are not simple.
class DelimitedBlock final : public Block, public RecordParser {
 public:
  DelimitedBlock(char delimiter, Binding binding) : delimiter_(delimiter), binding_(std::move(binding)) {}

  std::size_t parse(std::string_view text) override;
  std::int64_t lines() const override { return lines_; }
  Block& block() override { return *this; }
  const Binding& binding() const override { return binding_; }

  std::size_t size() const override;
  std::span<const std::string_view> cells(int column) override;
  std::int64_t line(std::size_t row) const override;

 private:
  void number_lines();
  void break_swallowing_rows(std::string_view text);

  char delimiter_;
  Binding binding_;
  SimpleCells simple_;
  std::unique_ptr<arrow::csv::BlockParser> parser_;  ///< null for simple cells
  std::vector<std::vector<std::string_view>> columns_;
  std::vector<bool> visited_;
  std::vector<std::int64_t> row_lines_;  ///< empty if every line is one row
  std::int64_t lines_ = 0;
  std::vector<std::size_t> swallowing_;  ///< the parser's rows that are broken after all, rising
};

/// Removes the items at some places, which rise.
template <class Item>
void erase_at(std::vector<Item>& items, const std::vector<std::size_t>& places) {
  if (places.empty()) return;
  std::size_t kept = 0;
  for (std::size_t place = 0; place < items.size(); ++place) {
    if (!std::ranges::binary_search(places, place)) items[kept++] = items[place];
  }
  items.resize(kept);
}

std::string_view after_lines(std::string_view text, std::int64_t lines) {
  for (; lines > 0; --lines) {
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return text;
}

}  // namespace

Record split_record(std::string_view text, char delimiter) {
  arrow::csv::BlockParser parser(options_for(delimiter), -1, -1, 1);
  std::uint32_t bytes = 0;
  // Without a whole record Arrow cannot count the columns, and fails.
  if (!parser.Parse(text, &bytes).ok() || parser.num_rows() == 0) return {};
  Record record{.bytes = bytes};
  std::ignore = parser.VisitLastRow(visitor([&](std::string_view cell) { record.cells.emplace_back(cell); }));
  return record;
}

std::unique_ptr<RecordParser> delimited_parser(char delimiter, Binding binding) {
  return std::make_unique<DelimitedBlock>(delimiter, std::move(binding));
}

std::size_t DelimitedBlock::parse(std::string_view text) {
  const int width = binding_.width;
  broken.clear();
  columns_.resize(width);
  visited_.assign(width, false);
  row_lines_.clear();
  swallowing_.clear();
  parser_.reset();
  if (simple_.split(text, delimiter_, width)) {
    lines_ = static_cast<std::int64_t>(simple_.rows());
    return text.size();
  }
  auto options = options_for(delimiter_);
  options.invalid_row_handler = [this, width](const arrow::csv::InvalidRow& row) {
    const std::int64_t lines = 1 + count_line_ends(row.text);
    const std::int64_t records = std::ranges::count(row.text, delimiter_) / std::max(width - 1, 1);
    broken.push_back({row.number, split_record(std::string(row.text) + '\n', delimiter_).cells, lines,
                      std::clamp<std::int64_t>(records, 1, lines)});
    return arrow::csv::InvalidRowResult::Skip;
  };
  parser_ = std::make_unique<arrow::csv::BlockParser>(options, width, 0, INT_MAX);
  std::uint32_t bytes = 0;
  if (const arrow::Status status = parser_->Parse(text, &bytes); !status.ok())
    throw std::runtime_error(status.message());
  lines_ = text.find('"') == std::string_view::npos ? parser_->total_num_rows()
                                                    : count_line_ends(text.substr(0, bytes));
  if (lines_ != parser_->num_rows()) number_lines();
  if (lines_ != parser_->total_num_rows()) break_swallowing_rows(text);
  return bytes;
}

// Arrow counts records, and a record with line breaks in quotes takes several lines.
void DelimitedBlock::number_lines() {
  row_lines_.assign(size(), 1);
  for (int column = 0; lines_ != parser_->total_num_rows() && column < parser_->num_cols(); ++column) {
    auto lines = row_lines_.begin();
    for (const std::string_view cell : cells(column)) *lines++ += count_line_ends(cell);
  }
  auto odd = broken.begin();
  auto row = row_lines_.begin();
  for (std::int64_t record = 0, line = 0; record < parser_->total_num_rows(); ++record) {
    if (odd != broken.end() && (odd->line == record || row == row_lines_.end())) {
      odd->line = line;
      line += odd++->lines;
    } else {
      line += std::exchange(*row++, line);
    }
  }
}

// A stray quote at the start of a cell is closed by the next one in its column, and the rows between them
// pass for the text of one cell. A true closing quote would end its cell.
void DelimitedBlock::break_swallowing_rows(std::string_view text) {
  std::vector<std::size_t> found;
  std::int64_t passed = 0;
  for (std::size_t row = 0; row < size(); ++row) {
    const std::int64_t lines = (row + 1 < size() ? line(row + 1) : lines_) - line(row);
    for (int column = 0; lines > 1 && column < binding_.width; ++column) {
      const std::string_view cell = cells(column)[row];
      const std::int64_t ends = count_line_ends(cell);
      const std::int64_t records = std::ranges::count(cell, delimiter_) / std::max(binding_.width - 1, 1);
      if (ends == 0 || records == 0) continue;
      text = after_lines(text, line(row) - std::exchange(passed, line(row)));
      const std::string_view record = text.substr(0, text.size() - after_lines(text, lines).size());
      if (record.find(boost::replace_all_copy(std::string(cell), "\"", "\"\"") + '"') !=
          std::string_view::npos)
        continue;
      broken.push_back({line(row), {}, ends + 1, std::min(records, ends) + 1, "the row opens a stray quote"});
      found.push_back(row);
      break;
    }
  }
  if (found.empty()) return;
  swallowing_ = std::move(found);
  erase_at(row_lines_, swallowing_);
  visited_.assign(binding_.width, false);
}

std::size_t DelimitedBlock::size() const {
  return parser_ ? parser_->num_rows() - swallowing_.size() : simple_.rows();
}

std::span<const std::string_view> DelimitedBlock::cells(int column) {
  std::vector<std::string_view>& cells = columns_[column];
  if (visited_[column]) return cells;
  visited_[column] = true;
  cells.resize(size() + swallowing_.size());
  if (parser_) {
    std::ignore = parser_->VisitColumn(
        column, visitor([next = cells.data()](std::string_view cell) mutable { *next++ = cell; }));
    erase_at(cells, swallowing_);
  } else {
    simple_.fill(column, cells);
  }
  return cells;
}

std::int64_t DelimitedBlock::line(std::size_t row) const {
  return row_lines_.empty() ? static_cast<std::int64_t>(row) : row_lines_[row];
}

}  // namespace fareflow::input
