#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"
#include "input/binding.hpp"
#include "input/stretches.hpp"

namespace fareflow::input {

/// A row that cannot be cut into the cells of its file's columns.
struct BrokenRow {
  std::int64_t line;  ///< as Block::line()
  std::vector<std::string> cells;
  std::int64_t lines = 1;
  std::int64_t records = 1;  ///< more if a stray quote has swallowed the rows below
  std::string reason;        ///< unless that is its number of cells
};

/// A column that its file stores as times.
struct TimeCells {
  std::span<const Seconds> values;  ///< kNoTime for an empty cell
  std::string zone;  ///< if not empty they are instants, which the file would show in this zone
};

/// A column that its file stores as places in a list of values.
struct CodedCells {
  std::span<const std::int32_t> codes;  ///< -1 for an empty cell
  std::size_t count = 0;
  std::function<std::string(std::int32_t)> text;
  std::shared_ptr<const void> list;  ///< if set, blocks that share it give their codes the same meaning
};

/// Some consecutive rows of one file, as cells of UTF-8. Every file format is read into these.
class Block {
 public:
  virtual ~Block() = default;

  virtual std::size_t size() const = 0;
  /// Valid as long as the block's rows are.
  virtual std::span<const std::string_view> cells(int column) = 0;
  // Short cuts past the text, which give the same values. Each is empty unless the column is stored so.
  virtual TimeCells times(int /*column*/) { return {}; }
  virtual CodedCells coded(int /*column*/) { return {}; }
  /// NaN for an empty cell.
  virtual std::span<const double> numbers(int /*column*/) { return {}; }
  /// How many lines of the file lie between the block's start and this row.
  virtual std::int64_t line(std::size_t row) const { return static_cast<std::int64_t>(row); }

  std::int64_t first_line = 1;
  std::vector<BrokenRow> broken;
};

/// The blocks of a file, or of a part of it, in order.
class BlockStream {
 public:
  virtual ~BlockStream() = default;

  /// Of the last block. JSON may bring more columns on any line.
  virtual const Binding& binding() const = 0;
  /// Null at the end. The block is valid until the next call. With `all_columns` false, only the columns
  /// that have a role will be asked for.
  virtual Block* next(bool all_columns) = 0;
  /// From 0 to 1.
  virtual double progress() const = 0;
  /// Before the first block: these lines are not needed. A file that can jump over them may do so.
  virtual void leave_out(const Stretches& /*lines*/) {}
};

}  // namespace fareflow::input
