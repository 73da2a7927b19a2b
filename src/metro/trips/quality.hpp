#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/calendar.hpp"
#include "core/codes.hpp"

namespace fareflow::metro {

/// Days are compared with the median day of their kind: working days with working days, days off with days
/// off.
struct QualitySettings {
  double doubled_ratio = 1.7;
  double thin_ratio = 0.4;
  /// A day also counts as doubled if this share of its rows were repeats: its files overlap.
  double overlap_share = 0.2;
  /// Less than this may be missing by chance: a silence, or a surplus, counts only from here on.
  double least_taps = 10;
};

/// The recorded taps of one service day.
struct DayTaps {
  std::int64_t taps = 0;
  std::int64_t repeats = 0;  ///< beside `taps`
  std::vector<std::int64_t> by_station;
};

enum class Fault : std::uint8_t { missing_day, thin_day, doubled_day, silent_station };

/// A fault that lasts for a run of days, with the rows found on them and the taps expected.
struct Finding {
  Fault fault;
  DayRange days;
  Station station = Station::none;
  std::int64_t found = 0;
  std::int64_t expected = 0;

  bool operator==(const Finding&) const = default;
};

/// Faulty days in order of date, then silent stations by station and date. `days` holds those with taps.
std::vector<Finding> find_faults(const std::map<Day, DayTaps>& days, const Calendar& calendar,
                                 const QualitySettings& settings);

}  // namespace fareflow::metro
