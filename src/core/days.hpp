#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "core/records.hpp"

// Which days some records cover.
namespace fareflow {

struct TimeRange {
  Seconds first = std::numeric_limits<Seconds>::max();
  Seconds last = std::numeric_limits<Seconds>::min();

  bool empty() const { return first > last; }
  bool contains(Seconds time) const { return first <= time && time <= last; }
  void merge(TimeRange other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & first & last;
  }
};

inline constexpr double kNearlyEmptyShare = 0.05;

/// The days that have more than `least_share` of what the median record's day has, rising. The others are a
/// wrong clock, a mistyped date or the edge of an export, and no mean per day may count them.
std::vector<Day> full_days(const std::map<Day, double>& records, double least_share = kNearlyEmptyShare);

/// From when to when some results hold each service day's records.
struct HeldDays {
  Seconds day_start = 0;
  std::map<std::pair<Day, Mode>, TimeRange> times;

  /// Of the service day on which `time` falls; empty if that is not held.
  TimeRange around(Seconds time, Mode mode) const {
    const auto found = times.find({day_of(time - day_start), mode});
    return found != times.end() ? found->second : TimeRange{};
  }
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & day_start & times;
  }
};

}  // namespace fareflow
