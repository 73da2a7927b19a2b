#include "metro/trips/packed_rides.hpp"

#include <algorithm>
#include <utility>

#include "core/varint.hpp"

namespace fareflow::metro {

std::string_view pack_rides(std::span<const Ride> rides, std::string& buffer) {
  if (std::ranges::all_of(rides, &Ride::single)) return {};
  buffer.resize(std::max(buffer.size(), rides.size() * 4 * kLongestVarint));
  char* out = buffer.data();
  Seconds before = 0;
  for (const Ride& ride : rides) {
    out = write_varint(out, ride.time[kEntry] - std::exchange(before, ride.time[kEntry]));
    out = write_varint(out, ride.duration() << 2 | (ride.timed ? 2 : 0) | (ride.single ? 1 : 0));
    for (const Station station : ride.station)
      out = write_varint(out, station == Station::none ? 0 : index(station) + 1);
  }
  return {buffer.data(), out};
}

void unpack_rides(std::string_view bytes, std::span<const Station> codes, const ServiceDays& days,
                  std::vector<Ride>& rides) {
  rides.clear();
  Seconds time = 0;
  for (const char* in = bytes.data(); in < bytes.data() + bytes.size();) {
    time += static_cast<Seconds>(read_varint(in));
    const auto rest = static_cast<Seconds>(read_varint(in));
    const Day day = days.of(time);
    Ride& ride = rides.emplace_back(Ride{.time = {time, time + (rest >> 2)},
                                         .station = {Station::none, Station::none},
                                         .day = day,
                                         .timed = (rest & 2) != 0,
                                         .workday = days.calendar->is_workday(day),
                                         .single = (rest & 1) != 0});
    for (Station& station : ride.station) {
      const std::uint64_t number = read_varint(in);
      station = number == 0 ? Station::none : codes[number - 1];
    }
  }
}

}  // namespace fareflow::metro
