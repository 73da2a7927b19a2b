#pragma once

#include <algorithm>
#include <array>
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

/// When some records fall within one calendar date.
struct DateRecords {
  static constexpr std::size_t kFew = 64;

  struct Hour {
    double size = 0;  ///< records, or the riders of counts
    TimeRange times;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive & size & times;
    }
  };

  std::array<Hour, kDay / kHour> hours;
  /// While they are few, each record's time and a hash of its id, too short to tell whose it is. A wrong
  /// clock then claims no stretch of a day that is still to come.
  std::vector<std::pair<Seconds, std::uint16_t>> few;
  bool many = false;

  void add(Seconds time, double size) {
    Hour& hour = hours[time_of_day(time) / kHour];
    hour.size += size;
    hour.times.merge({time, time});
  }
  /// After add(), unless there are `many`.
  void add_one_of_few(Seconds time, std::uint16_t id_hash);
  void merge(const DateRecords& other);
  /// False if the record is certainly no copy of one of these.
  bool may_hold(Seconds time, std::uint16_t id_hash) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & hours & few & many;
  }
};

/// Rows of counts pass for the metro's.
using RecordsByDate = std::map<std::pair<Day, Mode>, DateRecords>;

}  // namespace fareflow
