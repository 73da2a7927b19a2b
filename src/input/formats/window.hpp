#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace fareflow::input {

/// Fills the start of the buffer and says how much; 0 at the end.
using ReadBytes = std::function<std::size_t(std::span<char>)>;

/// The bytes ahead in a stream.
class Window {
 public:
  /// Goes on with another stream, in the same memory.
  void open(ReadBytes read) {
    read_ = std::move(read);
    begin_ = end_ = 0;
  }

  /// The next `count` bytes, or fewer at the end. They are valid until the next call.
  std::string_view peek(std::size_t count);
  void drop(std::size_t count) { begin_ += count; }

  /// The first place at or past `offset` (which is not 0) where a line starts or the stream ends.
  /// It gives up, with npos, after `limit` bytes.
  std::size_t line_start_from(std::size_t offset, std::size_t limit);

 private:
  ReadBytes read_;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

/// LF, CRLF and a lone CR each end a line.
std::int64_t count_line_ends(std::string_view text);

}  // namespace fareflow::input
