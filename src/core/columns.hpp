#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "core/time.hpp"

namespace fareflow {

// On its way in and out, every value is 64 bits: an integer, a time, a code, the bits of a real number, or
// a place in a TextPool. So one piece of code can move, sort and hash rows of any shape.
using Value = std::int64_t;

inline constexpr Value kMissing = kNoTime;

constexpr Value from_number(double number) {
  // Adding zero turns -0.0, whose bits are kMissing, into 0.0.
  return number != number ? kMissing : std::bit_cast<Value>(number + 0.0);
}

constexpr double to_number(Value value) {
  return value == kMissing ? std::numeric_limits<double>::quiet_NaN() : std::bit_cast<double>(value);
}

/// The texts of many rows in one buffer. A text is shorter than 16 MiB.
struct TextPool {
  static constexpr int kLengthBits = 24;

  std::string bytes;

  static constexpr Value place(std::size_t offset, std::size_t length) {
    return static_cast<Value>(offset << kLengthBits | length);
  }

  Value add(std::string_view text) {
    bytes.append(text);
    return place(bytes.size() - text.size(), text.size());
  }

  /// Empty for kMissing.
  std::string_view operator[](Value value) const {
    if (value == kMissing) return {};
    return {bytes.data() + (value >> kLengthBits),
            static_cast<std::size_t>(value & ((1 << kLengthBits) - 1))};
  }
};

}  // namespace fareflow
