#include "metro/trips/history.hpp"

#include <algorithm>

namespace fareflow::metro {

void append_rides(std::span<const Trip> trips, const ServiceDays& days, std::vector<Ride>& rides) {
  for (std::uint32_t row = 0; row < trips.size(); ++row) {
    const Trip& trip = trips[row];
    // The taps of a shared id are those of many people at once, so its pairs may be false.
    if (trip.mode != Mode::metro || (trip.flags & kSharedId) != 0) continue;
    const Seconds first = trip.known_time();
    const Day day = days.of(first);
    const bool timed =
        trip.entry_time != kNoTime && trip.exit_time != kNoTime && (trip.flags & kOddDuration) == 0;
    rides.push_back({.time = {first, timed ? trip.exit_time : first},
                     .station = {trip.entry_station, trip.exit_station},
                     .day = day,
                     .row = row,
                     .timed = timed,
                     .workday = days.calendar->is_workday(day),
                     .single = trip.card_type == CardType::single});
  }
}

void RideSample::add_card(std::span<const Trip> trips, const ServiceDays& days) {
  append_rides(trips, days, rides);
  ends.push_back(rides.size());
}

void RideSample::append(const RideSample& other) {
  for (const std::size_t end : other.ends) ends.push_back(rides.size() + end);
  rides.insert(rides.end(), other.rides.begin(), other.rides.end());
}

double RideSample::lone_share() const {
  const auto lone =
      std::ranges::count_if(rides, [](const Ride& ride) { return !ride.timed && !ride.has_stations(); });
  return lone == 0 ? 0 : static_cast<double>(lone) / static_cast<double>(2 * std::ssize(rides) - lone);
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
