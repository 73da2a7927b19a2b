#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace fareflow {

/// A duration, or a reading of the operator's local clock counted from 1970-01-01 00:00.
using Seconds = std::int64_t;
/// A date, counted from 1970-01-01.
using Day = std::int32_t;

inline constexpr Seconds kMinute = 60;
inline constexpr Seconds kHour = 60 * kMinute;
inline constexpr Seconds kDay = 24 * kHour;
inline constexpr Seconds kNoTime = std::numeric_limits<Seconds>::min();

inline constexpr int kFirstYear = 1900;
inline constexpr int kLastYear = 2100;
/// Spreadsheets count days from 1899-12-30.
inline constexpr Day kSerialOf1970 = 25569;

struct Date {
  int year;
  int month;
  int day;
};

constexpr Seconds start_of(Day day) { return day * kDay; }
constexpr Day day_of(Seconds time) { return static_cast<Day>((time < 0 ? time - (kDay - 1) : time) / kDay); }
constexpr Seconds time_of_day(Seconds time) { return time - start_of(day_of(time)); }
/// 0 for Monday to 6 for Sunday.
constexpr int weekday_of(Day day) { return (day % 7 + 10) % 7; }

/// Empty if there is no such date between kFirstYear and kLastYear.
std::optional<Day> to_day(Date date);
Date date_of(Day day);
int year_of(Day day);
Day new_year(int year);

/// Days from `first` to `last`, both included.
struct DayRange {
  Day first = 0;
  Day last = -1;

  bool contains(Day day) const { return first <= day && day <= last; }
  int size() const { return last < first ? 0 : last - first + 1; }
  DayRange within(DayRange other) const { return {std::max(first, other.first), std::min(last, other.last)}; }
  bool operator==(const DayRange&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & first & last;
  }
};

/// These write `YYYY-MM-DD` and `HH:MM:SS`, whose hours may run past 24, and return the end of the text.
char* write_date(char* out, Day day);
char* write_clock(char* out, Seconds clock);
std::string format_date(Day day);
std::string format_time(Seconds time);
std::string format_clock(Seconds clock);
/// `HH:MM`.
std::string format_minute(Seconds clock);

}  // namespace fareflow
