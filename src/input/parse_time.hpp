#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/time.hpp"
#include "input/spelling.hpp"

namespace fareflow::input {

struct ParsedTime {
  Seconds clock = kNoTime;        ///< as written; kNoTime if the text is no time
  std::optional<Seconds> offset;  ///< from UTC, if the text gives one; 0 for a count since 1970
  std::uint32_t clues = 0;
  bool needs_order = false;  ///< its year has two digits, and could be any of the three numbers
  bool counted = false;      ///< a plain number, taken to count from 1970
};

/// A date or a time in any spelling that docs/input.md lists. The text is folded (core/text.hpp).
ParsedTime parse_time(std::string_view text, const Spelling& spelling);

/// Seconds since midnight, from `7:03`, `070300`, an hour, a fraction of a day, a whole time, or the start
/// of `07:00-07:30`. Hours run to 47.
std::optional<Seconds> parse_clock(std::string_view text);

/// `z`, `utc`, `+8`, `-0330`, `utc+08:00` and their like, in either case.
std::optional<Seconds> parse_offset(std::string_view text);

}  // namespace fareflow::input
