#include "input/formats/window.hpp"

#include <algorithm>
#include <cstring>

namespace fareflow::input {

std::string_view Window::peek(std::size_t count) {
  if (end_ - begin_ < count) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
    if (buffer_.size() < count) buffer_.resize(count);
    for (std::size_t got = 1; got > 0 && end_ < count; end_ += got)
      got = read_({&buffer_[end_], count - end_});
  }
  return {buffer_.data() + begin_, std::min(count, end_ - begin_)};
}

std::size_t Window::line_start_from(std::size_t offset, std::size_t limit) {
  for (std::size_t ahead = 1024;; ahead *= 4) {
    const std::string_view bytes = peek(offset + ahead);
    const std::size_t end = bytes.find_first_of("\r\n", offset - 1);
    if (end != std::string_view::npos && end + 1 < bytes.size())
      return end + (bytes.substr(end, 2) == "\r\n" ? 2 : 1);
    if (bytes.size() < offset + ahead) return bytes.size();
    if (ahead > limit) return std::string_view::npos;
  }
}

std::int64_t count_line_ends(std::string_view text) {
  std::int64_t ends = 0;
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++ends;
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (text.substr(at, 2) != "\r\n") ++ends;
  }
  return ends;
}

}  // namespace fareflow::input
