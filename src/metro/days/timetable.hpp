#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/time.hpp"
#include "learn/matrix.hpp"

namespace fareflow::metro {

struct TimetableSettings {
  /// A day gets the fewest periods that explain this share of how its demand varies.
  double explained = 0.9;
  int max_periods = 8;
  Seconds min_period = kHour;
  /// The first and the last of the day's passengers, up to this share at each end, get no period.
  double fringe_share = 0.001;

  double train_capacity = 1400;  ///< where the network gives none
  double load_factor = 1;        ///< of the capacity, in the period's busiest slot
  Seconds min_headway = 90;
  Seconds max_headway = 10 * kMinute;
};

/// Slots from `first` up to `end`.
struct SlotRange {
  std::size_t first, end;

  bool operator==(const SlotRange&) const = default;
};

/// Splits a day into periods of like demand: the best split for each number of periods (Fisher's dynamic
/// programme), on square roots, so that the quiet hours have a say beside the peaks.
std::vector<SlotRange> split_day(std::span<const double> demand, Seconds slot,
                                 const TimetableSettings& settings);

/// The longest headway within the settings' bounds at which trains carry the load.
Seconds headway_for(double passengers_per_hour, double train_capacity, const TimetableSettings& settings);

/// The mean day of a type: a row for each slot.
struct DayProfile {
  Seconds start;  ///< of the first slot
  Seconds slot;
  Matrix passengers;  ///< column 0 holds the boardings, and any others the loads of a line's sections
};

struct TimetablePeriod {
  Seconds start, end;
  double boardings_per_hour = 0;
  std::optional<std::size_t> busiest_section;
  double load_per_hour = 0;  ///< on that section, in the period's busiest slot
};

/// Periods follow the busiest section's load, or the boardings where there are no sections.
std::vector<TimetablePeriod> timetable_periods(const DayProfile& profile, const TimetableSettings& settings);

}  // namespace fareflow::metro
