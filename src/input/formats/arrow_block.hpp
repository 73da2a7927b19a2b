#pragma once

#include <map>
#include <memory>
#include <vector>

#include "input/block.hpp"

namespace arrow {
class Array;
class RecordBatch;
}  // namespace arrow

namespace fareflow::input {

/// Rows from typed Arrow columns. Any column can be read as text, by the rules of any other file.
class ArrowBlock final : public Block {
 public:
  explicit ArrowBlock(const InputFile& file) : file_(file) {}

  /// `columns` says which of the file's columns the batch holds.
  void reset(const std::shared_ptr<arrow::RecordBatch>& batch, const std::vector<int>& columns);

  std::size_t size() const override { return size_; }
  std::span<const std::string_view> cells(int column) override;
  TimeCells times(int column) override;
  CodedCells coded(int column) override;
  std::span<const double> numbers(int column) override;

 private:
  struct Column {
    std::shared_ptr<arrow::Array> array;
    std::shared_ptr<arrow::Array> as_text;
    std::shared_ptr<arrow::Array> dictionary, dictionary_texts;  ///< a row group's batches have equal ones
    std::vector<std::string_view> cells;
    std::vector<Seconds> times;
    std::vector<std::int32_t> codes;
    std::vector<double> numbers;
  };

  /// Fills the codes, and returns their texts.
  std::shared_ptr<arrow::Array> read_dictionary(Column& column) const;

  const InputFile& file_;
  std::size_t size_ = 0;
  std::map<int, Column> columns_;
};

}  // namespace fareflow::input
