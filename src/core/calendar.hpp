#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"

namespace fareflow {

/// A date that departs from "Saturdays and Sundays are off".
struct SpecialDay {
  Day day;
  bool holiday;  ///< else a make-up working day
  std::string name;
};

/// The special days of a built-in calendar such as `CN`; empty if there is none of that name.
std::optional<std::vector<SpecialDay>> built_in_calendar(std::string_view name);

/// A run of days off that holds a public holiday, with any weekend that it touches.
struct Break {
  DayRange days;
  std::string name;
};

/// Which days are worked. It answers for any day from a year before kFirstYear to a year after kLastYear.
class Calendar {
 public:
  /// Of two entries for a date, the later holds.
  explicit Calendar(std::vector<SpecialDay> special_days = {});

  bool is_workday(Day day) const { return workdays_between(day, day + 1) == 1; }
  /// Whether the date itself is listed as a holiday.
  bool is_holiday(Day day) const { return at(day).holiday; }
  /// Working days from `first` up to, but not including, `end`.
  int workdays_between(Day first, Day end) const {
    return at(end).workdays_before - at(first).workdays_before;
  }

  /// In order of date.
  std::span<const Break> breaks() const { return breaks_; }
  /// The breaks that end on or after `day`.
  std::span<const Break> breaks_from(Day day) const { return breaks().subspan(at(day).breaks_before); }
  /// The break that holds `day`, or null.
  const Break* break_at(Day day) const {
    const auto later = breaks_from(day);
    return !later.empty() && later.front().days.contains(day) ? &later.front() : nullptr;
  }

 private:
  struct Entry {
    std::int32_t workdays_before = 0;
    std::uint16_t breaks_before = 0;
    bool holiday = false;
  };

  const Entry& at(Day day) const { return days_[day - first_]; }

  Day first_;
  std::vector<Entry> days_;
  std::vector<Break> breaks_;
};

/// The cards' days, which start in the small hours.
struct ServiceDays {
  const Calendar* calendar = nullptr;
  Seconds start = 3 * kHour;

  Day of(Seconds time) const { return day_of(time - start); }
};

}  // namespace fareflow
