#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/calendar.hpp"

namespace fareflow::metro {

/// Days are compared with the median day of their kind: working days with working days, days off with days
/// off.
struct QualitySettings {
  double doubled_ratio = 1.7;
  /// Where days differ much, a doubled one must also lie this many standard deviations above them.
  double doubled_deviations = 3;
  double thin_ratio = 0.4;
  /// A day also counts as doubled if this share of its rows were copies: its files overlap.
  double overlap_share = 0.2;
  /// Less than this may be missing by chance: a silence, or a surplus, counts only from here on.
  double least_records = 15;
  /// Crowds are no fault during a public holiday, nor for this many times its length on either side.
  double festival_reach = 2;
};

/// The taps, trips or tickets of one day.
struct DayRecords {
  std::int64_t records = 0;
  std::int64_t copies = 0;  ///< identical rows, beside `records`
  std::vector<std::int64_t> by_station;

  std::int64_t count_at(std::size_t station) const {
    return station < by_station.size() ? by_station[station] : 0;
  }
  std::int64_t& at(std::size_t station) {
    if (station >= by_station.size()) by_station.resize(station + 1);
    return by_station[station];
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & records & copies & by_station;
  }
};

enum class Fault : std::uint8_t { missing_day, thin_day, doubled_day, silent_station };

/// A fault that lasts for a run of days, with the rows found on them and the records expected.
struct Finding {
  Fault fault;
  DayRange days;
  std::optional<std::size_t> station;
  std::int64_t found = 0;
  std::int64_t expected = 0;

  bool operator==(const Finding&) const = default;
};

/// Faulty days in order of date, then silent stations by station and date. `days` holds those with records.
std::vector<Finding> find_faults(const std::map<Day, DayRecords>& days, const Calendar& calendar,
                                 const QualitySettings& settings);

}  // namespace fareflow::metro
