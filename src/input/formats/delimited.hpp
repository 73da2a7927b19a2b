#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "input/block.hpp"

namespace arrow::csv {
class BlockParser;
}

namespace fareflow::input {

struct Record {
  std::vector<std::string> cells;
  std::size_t bytes = 0;  ///< with its line end; 0 if the text ends before the record does
};

/// The text's first record. It is slow: for headers and odd rows.
Record split_record(std::string_view text, char delimiter);

/// Records of delimited text, as Arrow's parser cuts them.
class DelimitedBlock final : public Block {
 public:
  DelimitedBlock();
  ~DelimitedBlock() override;

  /// Takes the whole records at the start of `text`, and returns how many bytes those are.
  std::size_t parse(std::string_view text, char delimiter, int width);
  std::int64_t lines() const { return lines_; }

  std::size_t size() const override;
  std::span<const std::string_view> cells(int column) override;
  std::int64_t line(std::size_t row) const override;

 private:
  void number_lines();

  std::unique_ptr<arrow::csv::BlockParser> parser_;
  std::vector<std::vector<std::string_view>> columns_;
  std::vector<bool> visited_;
  std::vector<std::int64_t> row_lines_;  ///< empty if every line is one row
  std::int64_t lines_ = 0;
};

}  // namespace fareflow::input
