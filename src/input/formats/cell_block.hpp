#pragma once

#include <string_view>
#include <vector>

#include "core/columns.hpp"
#include "input/block.hpp"

namespace fareflow::input {

/// A block that is filled cell by cell.
class CellBlock final : public Block {
 public:
  void clear() {
    columns_.clear();
    lines_.clear();
    texts_.bytes.clear();
    broken.clear();
  }
  void add_row(std::int64_t line) { lines_.push_back(line); }
  void drop_row() {
    lines_.pop_back();
    for (Column& column : columns_) column.places.resize(std::min(column.places.size(), size()));
  }
  /// In the last row.
  void set(std::size_t column, std::string_view text) {
    if (column >= columns_.size()) columns_.resize(column + 1);
    columns_[column].places.resize(size(), kMissing);
    columns_[column].places.back() = texts_.add(text);
  }

  std::size_t size() const override { return lines_.size(); }
  std::int64_t line(std::size_t row) const override { return lines_[row]; }
  std::span<const std::string_view> cells(int place) override {
    if (place >= std::ssize(columns_)) columns_.resize(place + 1);
    Column& column = columns_[place];
    if (column.cells.empty()) {
      for (const Value text : column.places) column.cells.push_back(texts_[text]);
      column.cells.resize(size());
    }
    return column.cells;
  }

 private:
  struct Column {
    std::vector<Value> places;
    std::vector<std::string_view> cells;
  };

  std::vector<Column> columns_;
  std::vector<std::int64_t> lines_;
  TextPool texts_;
};

}  // namespace fareflow::input
