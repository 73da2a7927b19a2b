#include "input/formats/simple_cells.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/bytes.hpp"

namespace fareflow::input {
namespace {

// Sixteen bytes at once, in the vector instructions that every x86-64 and Arm processor has.
using Sixteen [[gnu::vector_size(16)]] = char;

std::size_t count_byte(std::string_view text, char wanted) {
  std::size_t count = 0;
  text.remove_prefix(std::min(text.find(wanted), text.size()));
  while (text.size() >= sizeof(Sixteen)) {
    Sixteen counts{};
    for (int step = 0; step < 127 && text.size() >= sizeof(Sixteen);
         ++step, text.remove_prefix(sizeof(Sixteen)))
      counts -= load_word<Sixteen>(text.data()) == wanted;
    for (const char some : std::bit_cast<std::array<char, 16>>(counts)) count += some;
  }
  return count + std::ranges::count(text, wanted);
}

/// Bit i is set if byte i of the 64 ends a cell.
std::uint64_t mark_ends(const char* bytes, char delimiter) {
  std::uint64_t marks = 0;
#pragma GCC unroll 4
  for (int part = 0; part < 4; ++part) {
    const auto some = load_word<Sixteen>(bytes + sizeof(Sixteen) * part);
    const auto [low, high] =
        std::bit_cast<std::array<std::uint64_t, 2>>((some == delimiter) | (some == '\n'));
    // The product gathers the top bits of the eight bytes in the highest.
    const auto gather = [](std::uint64_t word) {
      return (word & 0x8080808080808080) * 0x0002040810204081 >> 56;
    };
    marks |= (gather(low) | gather(high) << 8) << (16 * part);
  }
  return marks;
}

bool is_quoted(std::string_view cell) {
  return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
}

}  // namespace

std::size_t SimpleCells::find_ends(char delimiter) {
  std::size_t count = 0;
  const auto note = [&](std::uint32_t offset, std::uint64_t marks) {
    if (starts_.size() < count + 72) starts_.resize(2 * count + 1024);
    // Eight at a time, whether there are as many or not: no processor can guess their number.
    do {
      std::uint32_t* out = starts_.data() + count + 1;
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i, marks &= marks - 1) {
        out[i] = offset + __builtin_ctzll(marks | std::uint64_t{1} << 63) + 1;
        count += marks != 0 ? 1 : 0;
      }
    } while (marks != 0);
  };
  std::array<char, 64> last{};
  const std::size_t whole = text_.size() / 64 * 64;
  text_.copy(last.data(), last.size(), whole);
  for (std::size_t offset = 0; offset <= whole; offset += 64)
    note(offset, mark_ends(offset < whole ? text_.data() + offset : last.data(), delimiter));
  return count;
}

bool SimpleCells::split(std::string_view text, char delimiter, std::size_t width) {
  if (width < 2 || !text.ends_with('\n'))
    return false;  // with one column, a blank line would pass for a record
  text_ = text;
  width_ = width;
  const std::size_t cells = find_ends(delimiter);
  rows_ = count_byte(text, '\n');
  const std::size_t returns = count_byte(text, '\r');
  crlf_ = returns > 0;
  if (cells != rows_ * width || (crlf_ && returns != rows_)) return false;
  for (std::size_t row = 1; row <= rows_; ++row) {
    const char* end = text.data() + starts_[row * width];
    if (end[-1] != '\n' || (crlf_ && end[-2] != '\r')) return false;
  }

  std::size_t quotes = count_byte(text, '"');
  quotes_ = quotes > 0;
  for (std::size_t row = 0; quotes_ && row < rows_; ++row) {
    for (std::size_t column = 0; column < width; ++column) quotes -= is_quoted(cell(row, column)) ? 2 : 0;
  }
  return quotes == 0;
}

inline std::string_view SimpleCells::cell(std::size_t row, std::size_t column) const {
  const std::uint32_t* start = starts_.data() + row * width_ + column;
  return {text_.data() + start[0], start[1] - start[0] - (crlf_ && column + 1 == width_ ? 2 : 1)};
}

void SimpleCells::fill(std::size_t column, std::span<std::string_view> cells) const {
  std::string_view* __restrict out = cells.data();
  for (std::size_t row = 0; row < cells.size(); ++row) out[row] = cell(row, column);
  if (!quotes_) return;
  for (std::string_view& cell : cells) cell = is_quoted(cell) ? cell.substr(1, cell.size() - 2) : cell;
}

}  // namespace fareflow::input
