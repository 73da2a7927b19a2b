#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace fareflow::input {

/// The cells of delimited text of the usual kind: every line is a whole record, and quotes stand only around
/// whole cells that would do without. Finding those takes a third of the time of Arrow's general parser.
class SimpleCells {
 public:
  /// False if the text is not of that kind. It must end with a line end, and outlive the cells.
  bool split(std::string_view text, char delimiter, std::size_t width);

  std::size_t rows() const { return rows_; }
  /// One for each row.
  void fill(std::size_t column, std::span<std::string_view> cells) const;

 private:
  /// Its cells, with their quotes.
  struct Column {
    const char* text;
    const std::uint32_t* starts;
    std::size_t step;
    std::uint32_t end_bytes;

    std::string_view operator[](std::size_t row) const {
      return {text + starts[row * step], starts[row * step + 1] - starts[row * step] - end_bytes};
    }
  };

  Column column_at(std::size_t column) const;

  std::string_view text_;
  std::size_t width_ = 0;
  std::size_t rows_ = 0;
  bool crlf_ = false;
  bool quotes_ = false;
  std::vector<std::uint32_t> starts_;  ///< of every cell, and of the one that would follow the last
};

}  // namespace fareflow::input
