#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/matrix.hpp"
#include "metro/days/day_trip.hpp"
#include "metro/days/ledger.hpp"
#include "metro/days/line_legs.hpp"
#include "metro/patterns/periods.hpp"

namespace fareflow::metro {

struct StaySettings {
  Seconds walk_seconds = 90;   ///< between a gate and a platform
  Seconds wait_seconds = 150;  ///< for a train, where the network gives no headway
  /// The peak number inside is the mean over the busiest stretch of this length, or of one that divides it.
  Seconds peak = 15 * kMinute;
};

/// One station in one period of one day.
struct StationFlow {
  std::int64_t entries, exits;
  std::int64_t inferred_entries, inferred_exits;
  double mean_inside, peak_inside;  ///< observed passengers, with those who change trains
};

/// Counts the passengers of each station by period, and the seconds that they spend inside it.
class StationFlows {
 public:
  /// `legs` must outlive this.
  StationFlows(const LineLegs& legs, const Periods& periods, const StaySettings& settings);

  void count(const DayTrip& trip, DayLedger& into) const;

  const Periods& periods() const { return periods_; }
  /// One for each period, and a last one for counts without a time. Empty if nobody came that day.
  std::vector<StationFlow> flows(Day day, Station station) const;
  /// Observed entries and exits: a row for each of `days`, and a column for each period from first to last.
  Matrix passengers(std::span<const Day> days, Station station) const;

  DayLedger ledger;  ///< a row for each station: the measures of each period, then the seconds of each slot

 private:
  enum Measure { kEntries, kExits, kInferredEntries, kInferredExits, kMeasures };

  void pass_gate(const DayTrip& trip, const DayTrip::End& end, Seconds time, Measure measure,
                 DayLedger& into) const;
  void stay(const DayTrip& trip, Station station, Seconds from, Seconds seconds, DayLedger& into) const;
  std::size_t slot_of(Seconds time) const {
    return static_cast<std::uint32_t>(time - periods_.day_start) / static_cast<std::uint32_t>(slot_);
  }

  const LineLegs* legs_;
  Periods periods_;
  StaySettings settings_;
  Seconds slot_;  ///< divides every period
  std::size_t first_slot_, width_;
};

}  // namespace fareflow::metro
