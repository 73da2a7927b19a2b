#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "metro/days/day_trip.hpp"
#include "metro/days/features.hpp"
#include "metro/days/ledger.hpp"
#include "metro/days/line_legs.hpp"
#include "metro/days/timetable.hpp"

namespace fareflow::metro {

/// Demand is kept by half hours of the clock, from the start of the service day.
inline constexpr Seconds kSlot = 30 * kMinute;
inline constexpr std::size_t kSlots = kDay / kSlot;

struct DayBookSettings {
  Seconds day_start = 3 * kHour;
  Seconds service_start = 4 * kHour + 30 * kMinute;  ///< earlier entries are left out
  /// The network's matrix of a day grows with the square of its stations, so it is kept only up to this many.
  int max_matrix_stations = 150;
};

/// What day types and timetables need to know of each day.
struct DayLedgers {
  DayLedger stations;  ///< boardings and alightings
  DayLedger matrix;    ///< by origin and destination
  DayLedger slots;     ///< row 0: the network's boardings; then each service's boardings and section loads
  DayLedger legs;      ///< by service

  std::vector<Day> days() const { return stations.days(); }
  void add(DayLedgers other);
  void drop(Day day);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & stations & matrix & slots & legs;
  }
};

/// A place in LineLegs::services(), or nothing for the whole network.
using Series = std::optional<std::size_t>;

/// Writes rides into DayLedgers, and reads them by series.
class DayBook {
 public:
  /// `legs` must outlive the book.
  DayBook(const LineLegs& legs, std::size_t stations, const DayBookSettings& settings)
      : legs_(&legs), stations_(stations), settings_(settings) {}

  /// Only what was observed counts.
  void count(const DayTrip& trip, DayLedgers& into) const;

  const LineLegs& legs() const { return *legs_; }
  bool keeps_matrix() const { return stations_ <= static_cast<std::size_t>(settings_.max_matrix_stations); }
  /// The network first.
  std::vector<Series> series() const;
  /// The station of each column of counts().
  std::vector<Station> stations(Series series) const;
  DayCounts counts(Series series) const;
  /// Between the days' boarding-to-alighting matrices, each row divided by its sum. Nothing if no matrix is
  /// kept.
  std::optional<Matrix> matrix_distances(Series series, std::span<const Day> days) const;
  DayProfile profile(Series series, std::span<const Day> days) const;
  /// By place in LineLegs::legs().
  std::vector<double> mean_leg_passengers(std::span<const Day> days) const;

  DayLedgers ledgers;

 private:
  Seconds first_slot_start() const { return settings_.day_start / kHour * kHour; }
  std::size_t slot_of(Seconds time) const;
  void count_legs(const DayTrip& trip, DayLedgers& into) const;

  const LineLegs* legs_;
  std::size_t stations_;
  DayBookSettings settings_;
};

}  // namespace fareflow::metro
