#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "metro/days/day_trip.hpp"

namespace fareflow::metro {

/// Trips come card by card, and counting them so would miss the processor's cache a dozen times each. This
/// holds some back, and hands them on by day and origin.
class TripQueue {
 public:
  void add(const DayTrip& trip) {
    order_.push_back({static_cast<std::uint32_t>(trips_.size()), static_cast<std::uint16_t>(trip.day),
                      static_cast<std::uint16_t>(trip.entry.station)});
    trips_.push_back(trip);
  }
  std::int64_t bytes() const { return trips_.size() * sizeof(DayTrip); }
  /// Visits some trips at a time, and empties the queue.
  void drain(const std::function<void(std::span<const DayTrip>)>& visit);

 private:
  /// Only the low bits of a day or a station count: two that share them cost a little speed.
  struct Key {
    std::uint32_t trip;
    std::uint16_t day, origin;
  };

  void sort_by(std::uint16_t Key::* field);

  std::vector<DayTrip> trips_;
  std::vector<Key> order_, spare_;
};

}  // namespace fareflow::metro
