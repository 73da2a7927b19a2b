#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "metro/days/day_trip.hpp"

namespace fareflow::metro {

/// Trips come card by card, and counting them so would miss the processor's cache a dozen times each. This
/// holds some back, and hands them on day by day.
class TripQueue {
 public:
  void add(const DayTrip& trip) {
    bins_[static_cast<std::size_t>(trip.day) % kBins].push_back(
        {trip.entry.station, trip.exit.station, narrow(trip.entry.time), narrow(trip.exit.time),
         std::min(trip.passengers, kMostPassengers), trip.day, trip.entry.guessed, trip.exit.guessed,
         trip.mode == Mode::bus, trip.counted});
    ++size_;
  }
  std::int64_t bytes() const { return size_ * std::int64_t{sizeof(Packed)}; }
  /// Visits some trips at a time, and empties the queue.
  void drain(const std::function<void(std::span<const DayTrip>)>& visit);

 private:
  /// Two days that share a bin cost a little speed.
  static constexpr std::size_t kBins = 512;
  /// More than a ledger takes.
  static constexpr std::int64_t kMostPassengers = std::int64_t{1} << 32;

  struct Packed {
    Station from, to;
    std::int32_t entry_time, exit_time;
    std::int64_t passengers : 36, day : 24;
    bool entry_guessed : 1, exit_guessed : 1, bus : 1, counted : 1;
  };

  static std::int32_t narrow(Seconds time) {
    return time == kNoTime ? INT32_MIN
                           : static_cast<std::int32_t>(std::clamp<Seconds>(time, -INT32_MAX, INT32_MAX));
  }
  static Seconds widen(std::int32_t time) { return time == INT32_MIN ? kNoTime : time; }

  std::vector<std::vector<Packed>> bins_{kBins};
  std::int64_t size_ = 0;
};

}  // namespace fareflow::metro
