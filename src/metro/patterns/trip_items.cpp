#include "metro/patterns/trip_items.hpp"

#include <algorithm>
#include <utility>

#include "metro/days/day_trip.hpp"

namespace fareflow::metro {

void add_card_baskets(std::span<const Trip> trips, DayRange days, const Periods& periods, Baskets& baskets) {
  Day open = 0;
  for (const Trip& trip : trips) {
    const DayTrip ride = day_trip_of(trip, day_of(trip.known_time() - periods.day_start));
    if (!ride.observed() || ride.entry.time == kNoTime || trip.entry_station == trip.exit_station) continue;
    if (!days.contains(ride.day)) continue;
    // Trips on a token or a shared id are those of strangers, and so fill no basket together.
    if (std::exchange(open, ride.day) != ride.day || !trip.personal()) baskets.close();
    for (const auto [period, degree] : periods.fuzzy(ride.entry.time)) {
      baskets.add(TripItem{trip.entry_station, trip.exit_station, period}.code(), degree);
    }
  }
  baskets.close();
}

bool repeats_a_trip(const Itemset& items) {
  return std::ranges::adjacent_find(items, [](Item a, Item b) { return a + 1 == b; }) != items.end();
}

}  // namespace fareflow::metro
