#include "input/formats/simple_cells.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/bytes.hpp"
#include "core/processor.hpp"

namespace fareflow::input {
namespace {

using Sixteen [[gnu::vector_size(16)]] = char;

/// A bit for each byte that a comparison has set.
[[gnu::always_inline]] inline std::uint64_t bits_of(auto marks) {
#ifdef __SSE2__
  return static_cast<std::uint16_t>(__builtin_ia32_pmovmskb128(std::bit_cast<Sixteen>(marks)));
#else
  // The product gathers the top bits of eight bytes in the highest.
  const auto gather = [](std::uint64_t word) {
    return (word & 0x8080808080808080) * 0x0002040810204081 >> 56;
  };
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2> >(marks);
  return gather(low) | gather(high) << 8;
#endif
}

/// A bit for each of 64 bytes that is the wanted one.
[[gnu::always_inline]] inline std::uint64_t find_byte(const char* bytes, char wanted) {
  return bits_of(load_word<Sixteen>(bytes) == wanted) |
         bits_of(load_word<Sixteen>(bytes + 16) == wanted) << 16 |
         bits_of(load_word<Sixteen>(bytes + 32) == wanted) << 32 |
         bits_of(load_word<Sixteen>(bytes + 48) == wanted) << 48;
}

FAREFLOW_ALSO_AVX2 std::size_t count_byte(std::string_view text, char wanted) {
  std::size_t count = 0;
  text.remove_prefix(std::min(text.find(wanted), text.size()));
  for (; text.size() >= 64; text.remove_prefix(64)) count += std::popcount(find_byte(text.begin(), wanted));
  return count + std::ranges::count(text, wanted);
}

/// Notes where the cells after the first start. Returns the number of cells and that of lines.
FAREFLOW_ALSO_AVX2 std::pair<std::size_t, std::size_t> find_starts(std::string_view text, char delimiter,
                                                                   std::vector<std::uint32_t>& starts) {
  std::array<char, 64> last{};
  const std::size_t whole = text.size() / 64 * 64;
  text.copy(last.data(), last.size(), whole);
  std::size_t cells = 0;
  std::size_t lines = 0;
  for (std::size_t offset = 0; offset <= whole; offset += 64) {
    const char* bytes = offset < whole ? text.data() + offset : last.data();
    const std::uint64_t line_ends = find_byte(bytes, '\n');
    std::uint64_t ends = line_ends | find_byte(bytes, delimiter);
    if (starts.size() < cells + 72) starts.resize(2 * cells + 1024);
    std::uint32_t* out = starts.data() + cells + 1;
    lines += std::popcount(line_ends);
    cells += std::popcount(ends);
    // Eight at a time, whether there are as many or not: no processor can guess their number.
    do {
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i, ends &= ends - 1) *out++ = offset + 1 + std::countr_zero(ends);
    } while (ends != 0);
  }
  return {cells, lines};
}

bool is_quoted(std::string_view cell) {
  return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
}

}  // namespace

bool SimpleCells::split(std::string_view text, char delimiter, std::size_t width) {
  if (width < 2 || !text.ends_with('\n'))
    return false;  // with one column, a blank line would pass for a record
  text_ = text;
  width_ = width;
  const auto [cells, lines] = find_starts(text, delimiter, starts_);
  rows_ = lines;
  const std::size_t returns = count_byte(text, '\r');
  crlf_ = returns > 0;
  if (cells != rows_ * width || (crlf_ && returns != rows_)) return false;
  for (std::size_t row = 1; row <= rows_; ++row) {
    const char* end = text.data() + starts_[row * width];
    if (end[-1] != '\n' || (crlf_ && end[-2] != '\r')) return false;
  }

  std::size_t quotes = count_byte(text, '"');
  quotes_ = quotes > 0;
  for (std::size_t column = 0; quotes > 0 && column < width; ++column) {
    const Column in = column_at(column);
    for (std::size_t row = 0; row < rows_; ++row) quotes -= is_quoted(in[row]) ? 2 : 0;
  }
  return quotes == 0;
}

SimpleCells::Column SimpleCells::column_at(std::size_t column) const {
  return {text_.begin(), starts_.data() + column, width_, crlf_ && column + 1 == width_ ? 2U : 1U};
}

void SimpleCells::fill(std::size_t column, std::span<std::string_view> cells) const {
  const Column in = column_at(column);
  for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = in[row];
  if (!quotes_) return;
  for (std::string_view& cell : cells) cell = is_quoted(cell) ? cell.substr(1, cell.size() - 2) : cell;
}

}  // namespace fareflow::input
