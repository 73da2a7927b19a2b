#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

// Whole numbers in seven bits a byte, lowest first, so that small ones are short.
namespace fareflow {

inline constexpr std::size_t kLongestVarint = 10;

inline std::size_t varint_size(std::uint64_t value) { return (std::bit_width(value | 1) + 6) / 7; }

/// Returns the end of what it wrote.
inline char* write_varint(char* out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

/// Moves `in` past it.
inline std::uint64_t read_varint(const char*& in) {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(*in++);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
}

}  // namespace fareflow
