#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/calendar.hpp"

namespace fareflow::metro {

/// What the calendar says of a date, and the label of a cluster of days. No date's kind is `outlier`.
enum class DayKind : std::uint8_t { normal_workday, week_start, week_end, weekend, holiday, outlier };

inline constexpr std::array<std::string_view, 6> kDayKindNames{"normal_workday", "week_start", "week_end",
                                                               "weekend",        "holiday",    "outlier"};

constexpr bool is_worked(DayKind kind) { return kind <= DayKind::week_end; }

inline DayKind kind_of(Day day, const Calendar& calendar) {
  const bool work_follows = calendar.is_workday(day + 1);
  if (calendar.is_workday(day)) {
    if (!work_follows) return DayKind::week_end;
    return calendar.is_workday(day - 1) ? DayKind::normal_workday : DayKind::week_start;
  }
  // By the last day of a long holiday the visitors have gone home.
  const bool ends_long_holiday = work_follows && calendar.is_holiday(day - 1);
  return calendar.is_holiday(day) && !ends_long_holiday ? DayKind::holiday : DayKind::weekend;
}

}  // namespace fareflow::metro
