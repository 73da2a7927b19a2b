#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "input/block.hpp"
#include "input/formats/bytes.hpp"
#include "input/formats/decoder.hpp"
#include "input/formats/records.hpp"

namespace fareflow::input {

/// What stops a file from being read. A rank that starts in the middle of a file learns only later which line
/// it started on, and whether a record really starts there, so it cannot throw at once.
struct TextFault {
  std::int64_t line;  ///< from where the reading began
  std::string message;
};

/// A file of delimited text or JSON Lines, read from its start to its end or in byte ranges.
class TextFile final : public BlockStream {
 public:
  static constexpr std::size_t kLongestRecord = 1 << 20;

  /// Reads the file's head: its encoding, delimiter and header.
  TextFile(const InputFile& file, const InputSchema& schema, const Layout& layout, std::size_t block_bytes);

  /// Whether its records can be found from any byte on.
  static bool can_split(const InputFile& file, const Layout& layout);

  const Binding& binding() const override { return parser_->binding(); }
  Block* next(bool all_columns) override;
  double progress() const override;

  struct Range {
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::int64_t lines = 0;
    std::optional<TextFault> fault;
  };
  /// Reads into block() the records that start between `begin` and `end`. Unless `exact`, it guesses that the
  /// first line that starts there also starts a record.
  Range read_range(std::int64_t begin, std::int64_t end, bool exact);
  Block& block() { return parser_->block(); }
  std::int64_t lines_above_records() const { return head_lines_; }
  [[noreturn]] void fail(std::int64_t line, const std::string& message) const;

 private:
  void open_start();
  void read_head(const InputSchema& schema);
  /// Parses the records that start in the window's next `bytes`, and returns how many bytes they take.
  std::size_t read_records(std::size_t bytes);
  std::size_t end_of_lines(std::size_t offset);
  std::string_view decode(std::size_t bytes);

  const InputFile& file_;
  const Layout& layout_;
  std::size_t block_bytes_;
  FileBytes bytes_;
  Decoder decoder_;
  Window window_;
  std::string ended_text_;
  char delimiter_ = ',';

  std::int64_t head_bytes_ = 0;
  std::int64_t head_lines_ = 0;
  std::int64_t lines_read_ = 0;
  std::unique_ptr<RecordParser> parser_;
};

}  // namespace fareflow::input
