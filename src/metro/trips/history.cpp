#include "metro/trips/history.hpp"

#include <algorithm>

namespace fareflow::metro {

void append_rides(std::span<const Trip> trips, const ServiceDays& days, std::vector<Ride>& rides) {
  for (std::uint32_t row = 0; row < trips.size(); ++row) {
    const Trip& trip = trips[row];
    if (trip.mode != Mode::metro) continue;
    const Seconds first = trip.known_time();
    const Day day = day_of(first - days.start);
    rides.push_back({.time = {first, trip.exit_time != kNoTime ? trip.exit_time : first},
                     .station = {trip.entry_station, trip.exit_station},
                     .day = day,
                     .row = row,
                     .timed = trip.entry_time != kNoTime && trip.exit_time != kNoTime,
                     .workday = days.calendar->is_workday(day),
                     .single = trip.card_type == CardType::single});
  }
}

Gap::Gap(std::span<const Ride> history, std::size_t position, End missing, std::size_t reach)
    : ride(history[position]), end(missing) {
  if (ride.single) reach = 0;
  const std::size_t first = position - std::min(position, reach);
  rides = history.subspan(first, std::min(history.size(), position + reach + 1) - first);
}

const Ride* Gap::neighbour(End side) const {
  if (side == kExit) return &ride == &rides.back() ? nullptr : &ride + 1;
  return &ride == &rides.front() ? nullptr : &ride - 1;
}

}  // namespace fareflow::metro
