#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "input/layout.hpp"

namespace fareflow::input {

// Some values cannot be read alone: 01/02/2019, or 1,234. A file is read with the likeliest spelling while
// the clues in all its values are collected. If they prove another spelling the input is read again, and if
// they prove none the run stops. So the result depends neither on the order of the rows nor on who read
// which.

enum Clue : std::uint32_t {
  kDayFirst = 1 << 0,
  kMonthFirst = 1 << 1,
  kEitherDate = 1 << 2,
  kDecimalPoint = 1 << 3,
  kDecimalComma = 1 << 4,
  kLikelyPoint = 1 << 5,  ///< 1.234, which is read so unless the file has decimal commas or semicolons
  kEitherNumber = 1 << 6,
  kFineTime = 1 << 7,  ///< a time that is no whole hour
  kHashedRest = 1 << 8,
  kHourStamp = 1 << 9,  ///< 2019010507, which is read as an hour unless the file counts seconds since 1970
  kEpoch = 1 << 10,
  // Times of day as plain digits. A column of numbers has lost their leading zeros: 1230 beside 70300.
  kTwoDigitClock = 1 << 11,
  kFourDigitClock = 1 << 12,
  kSixDigitClock = 1 << 13,
  kTimedDate = 1 << 14,  ///< a count's date has a time of day, and no column of its own gives one
  // Of the main time of a record.
  kNotMidnight = 1 << 15,
  kManyMidnights = 1 << 16,
};

/// A value that a message can point to.
struct Example {
  std::int64_t line = 0;  ///< 0 if there is none
  std::string text;

  void keep_first(const Example& other) {
    if (other.line > 0 && (line == 0 || other.line < line)) *this = other;
  }
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & line & text;
  }
};

struct Clues {
  std::uint32_t seen = 0;
  std::uint32_t point_zero = 0;  ///< roles, as bits, with ids or names like 37031563.0
  std::uint32_t plain = 0;       ///< roles with others that begin with a digit
  Example either_date;
  Example either_number;

  void merge(const Clues& other);
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & seen & point_zero & plain & either_date & either_number;
  }
};

/// How one file is read.
struct Spelling {
  DateOrder date_order = DateOrder::unknown;
  DecimalMark decimal = DecimalMark::unknown;
  std::uint32_t keeps_point_zero = 0;  ///< roles, as bits
  bool fine_times = false;
  bool epoch = false;
  bool timed_dates = false;
  std::size_t clock_digits = 0;  ///< to which plain digits are filled up with zeros

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & date_order & decimal & keeps_point_zero & fine_times & epoch & timed_dates & clock_digits;
  }
};

/// Settles the spelling of each of a layout's files. Returns whether any was read with another.
bool settle(const Layout& layout, const std::vector<Clues>& clues, std::vector<Spelling>& spellings);

}  // namespace fareflow::input
