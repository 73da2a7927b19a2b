#pragma once

#include <cstdint>

#include "core/records.hpp"

namespace fareflow::metro {

/// A trip, or a row of counts, within its service day.
struct DayTrip {
  /// Where and when the ride starts or ends. Either may be unknown.
  struct End {
    Station station = Station::none;
    bool guessed = false;    ///< a model chose the station
    Seconds time = kNoTime;  ///< from the midnight that starts the day, so it may pass 24 hours

    bool observed() const { return station != Station::none && !guessed; }
  };

  Day day;
  End entry;
  End exit;
  Mode mode = Mode::metro;
  std::int64_t passengers = 1;
  /// From a row of counts: its times are the start of an interval, not moments.
  bool counted = false;
  bool filled = false;  ///< a station was inferred, as a guess or not. A TripQueue does not keep this

  bool observed() const { return entry.observed() && exit.observed(); }
};

inline DayTrip day_trip_of(const Trip& trip, Day day) {
  const auto since = [&](Seconds time) { return time == kNoTime ? kNoTime : time - start_of(day); };
  return {.day = day,
          .entry = {trip.entry_station, trip.guessed(kEntryStation), since(trip.entry_time)},
          .exit = {trip.exit_station, trip.guessed(kExitStation), since(trip.exit_time)},
          .mode = trip.mode,
          .filled = (trip.inferred & (kEntryStation | kExitStation)) != 0};
}

}  // namespace fareflow::metro
