#include "metro/days/trip_queue.hpp"

#include <array>

namespace fareflow::metro {

void TripQueue::drain(const std::function<void(std::span<const DayTrip>)>& visit) {
  std::array<DayTrip, 256> some;
  for (std::vector<Packed>& bin : bins_) {
    for (std::size_t first = 0; first < bin.size(); first += some.size()) {
      const std::size_t count = std::min(some.size(), bin.size() - first);
      for (std::size_t i = 0; i < count; ++i) {
        const Packed& trip = bin[first + i];
        some[i] = {static_cast<Day>(trip.day),
                   {trip.from, trip.entry_guessed, widen(trip.entry_time)},
                   {trip.to, trip.exit_guessed, widen(trip.exit_time)},
                   trip.bus ? Mode::bus : Mode::metro,
                   trip.passengers,
                   trip.counted};
      }
      visit({some.data(), count});
    }
    // Counts come a few days at a time, and each bin would grow to the size of the whole queue.
    if (bin.capacity() > 4 * bin.size()) bin = std::vector<Packed>();
    bin.clear();
  }
  size_ = 0;
}

}  // namespace fareflow::metro
