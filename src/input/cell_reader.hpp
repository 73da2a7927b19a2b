#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "input/block.hpp"
#include "input/dictionary.hpp"
#include "input/spelling.hpp"
#include "input/timezone.hpp"

namespace fareflow::input {

class Memo;
struct ParsedTime;

/// Stands among the values for a cell that could not be read.
inline constexpr Value kUnreadable = kMissing + 1;

/// What the readers of one file's roles share.
struct FileContext {
  const InputSchema& schema;
  const Layout& layout;
  const InputFile& file;
  Spelling spelling;
  Dictionary& dictionary;
  Clues& clues;
  Timezone timezone;
  bool semicolons = false;  ///< as its Binding
};

/// Turns the cells of one role in one file into values. The usual spellings take a short path, and any other
/// is normalised and parsed once, then remembered.
class CellReader {
 public:
  CellReader(const Role& role, int place, FileContext& context);
  CellReader(CellReader&&) noexcept;
  ~CellReader();

  /// One value for each of the block's rows.
  void read(std::span<const std::string_view> cells, const Block& block, Value* values, TextPool& texts);
  /// The same from a column, by a short cut if its file has one.
  void read(Block& block, int column, Value* values, TextPool& texts);

  /// Why a cell was kUnreadable, such as "is not a time".
  std::string complaint(std::string_view cell) const;

 private:
  void read_texts(std::span<const std::string_view> cells, Value* values, TextPool& texts);
  void read_times(const TimeCells& times, Value* values);
  void read_coded(const CodedCells& cells, Value* values);
  Value read_text(std::string_view cell, TextPool& texts);

  Value read_slowly(std::string_view cell);
  Value read_name(const std::string& text);
  Value read_choice(const std::string& text) const;
  Value read_time(const std::string& text);
  /// Empty unless the time could be read with a setting that the job lacks.
  std::string wanted_setting(const ParsedTime& time) const;
  Value read_clock(const std::string& text);
  Value read_number(std::string_view text);
  Value to_value(double number) const;
  Value to_local_clock(Seconds clock, std::optional<Seconds> offset, std::string_view text);
  std::string_view without_spreadsheet_marks(std::string_view text);
  void note(std::uint32_t clues, std::string_view text);
  std::int64_t line() const { return block_->first_line + block_->line(row_); }
  [[noreturn]] void stop(std::string_view message) const;

  const Role& role_;
  std::uint32_t role_bit_;
  FileContext& context_;
  std::unique_ptr<Memo> memo_;
  std::map<std::string, int> choices_;
  std::vector<Value> by_code_;
  std::shared_ptr<const void> code_list_;
  int otherwise_ = -1;
  const Block* block_ = nullptr;
  std::size_t row_ = 0;
};

}  // namespace fareflow::input
