#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace fareflow {

// A code is a name's place among the sorted names of its kind, so it is the same on any number of ranks.
// Each kind has a type of its own, and `none` stands for an unknown value.
enum class City : std::int32_t { none = -1 };
enum class RailStation : std::int32_t { none = -1 };
enum class Train : std::int32_t { none = -1 };
enum class Station : std::int32_t { none = -1 };  ///< of a metro or a bus
enum class Line : std::int32_t { none = -1 };
enum class Stop : std::int32_t { none = -1 };  ///< a bus stop's id
enum class Device : std::int32_t { none = -1 };
enum class Vehicle : std::int32_t { none = -1 };
enum class Label : std::int32_t { none = -1 };  ///< any other word: a seat class, a direction, a branch

/// A code as a place in an array.
template <class Code>
  requires std::is_enum_v<Code>
constexpr std::size_t index(Code code) {
  return static_cast<std::size_t>(code);
}

}  // namespace fareflow
