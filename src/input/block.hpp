#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"
#include "input/binding.hpp"

namespace fareflow::input {

/// A row that has more or fewer cells than its file's others.
struct BrokenRow {
  std::int64_t line;  ///< as Block::line()
  std::vector<std::string> cells;
  std::int64_t lines = 1;
};

/// A column that its file stores as times.
struct TimeCells {
  std::span<const Seconds> values;  ///< kNoTime for an empty cell
  std::string zone;  ///< if not empty they are instants, which the file would show in this zone
};

/// Some consecutive rows of one file, as cells of UTF-8. Every file format is read into these.
class Block {
 public:
  virtual ~Block() = default;

  virtual std::size_t size() const = 0;
  /// Valid as long as the block's rows are.
  virtual std::span<const std::string_view> cells(int column) = 0;
  /// No values, unless the column is stored as times.
  virtual TimeCells times(int /*column*/) { return {}; }
  /// How many lines of the file lie between the block's start and this row.
  virtual std::int64_t line(std::size_t row) const { return static_cast<std::int64_t>(row); }

  std::int64_t first_line = 1;
  std::vector<BrokenRow> broken;
};

/// The blocks of a file, or of a part of it, in order.
class BlockStream {
 public:
  virtual ~BlockStream() = default;

  virtual const Binding& binding() const = 0;
  /// Null at the end. The block is valid until the next call. With `all_columns` false, only the columns
  /// that have a role will be asked for.
  virtual Block* next(bool all_columns) = 0;
  /// From 0 to 1.
  virtual double progress() const = 0;
};

}  // namespace fareflow::input
