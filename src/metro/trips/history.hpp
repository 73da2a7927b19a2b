#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/calendar.hpp"
#include "core/records.hpp"

namespace fareflow::metro {

/// The two ends of a ride, as places in its arrays.
enum End : std::uint8_t { kEntry, kExit };
constexpr End opposite(End end) { return end == kEntry ? kExit : kEntry; }

/// A metro trip as it was recorded, in a form that treats its two ends alike.
struct Ride {
  std::array<Seconds, 2> time;     ///< a missing time repeats the other one
  std::array<Station, 2> station;  ///< none where blank or lost
  Day day;                         ///< of service
  std::uint32_t row;               ///< among the card's trips
  bool timed;                      ///< both times are known, and plausible
  bool workday;
  bool single;  ///< on a single-journey token, whose other rides are those of strangers

  bool has_stations() const { return station[kEntry] != Station::none && station[kExit] != Station::none; }
  Seconds duration() const { return time[kExit] - time[kEntry]; }
  /// Counted from the midnight that begins the service day.
  Seconds clock(End end) const { return time[end] - start_of(day); }
};

/// Appends the metro rides among one card's trips. A shared id has none.
void append_rides(std::span<const Trip> trips, const ServiceDays& days, std::vector<Ride>& rides);

/// The whole histories of some cards, end to end.
struct RideSample {
  std::vector<Ride> rides;
  std::vector<std::size_t> ends;  ///< one past each card's last ride

  void add_card(std::span<const Trip> trips, const ServiceDays& days);
  void append(const RideSample& other);
  /// Of the taps, those that found no partner.
  double lone_share() const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & rides & ends;
  }
};

/// A station that is missing, with the rides that may tell which it was.
struct Gap {
  /// Keeps up to `reach` rides on each side of `history[position]`.
  Gap(std::span<const Ride> history, std::size_t position, End missing, std::size_t reach);

  Station known() const { return ride.station[opposite(end)]; }
  /// The ride on the side of the missing end: the next one if the exit is missing. Null if there is none.
  const Ride* ahead() const { return neighbour(end); }
  const Ride* behind() const { return neighbour(opposite(end)); }

  const Ride& ride;
  End end;
  std::span<const Ride> rides;  ///< includes `ride`

 private:
  const Ride* neighbour(End side) const;
};

struct Guess {
  Station station = Station::none;
  float confidence = 0;
  bool from_history = false;  ///< the card itself was seen at that station
};

/// Numbers the few stations of one history 0, 1, 2..., and forgets them again, without a search.
class StationSlots {
 public:
  std::size_t slot_of(Station station) {
    if (index(station) >= slots_.size()) slots_.resize(index(station) + 1, kFree);
    std::uint32_t& slot = slots_[index(station)];
    if (slot == kFree) {
      slot = static_cast<std::uint32_t>(stations_.size());
      stations_.push_back(station);
    }
    return slot;
  }
  std::span<const Station> stations() const { return stations_; }
  void clear() {
    for (const Station station : stations_) slots_[index(station)] = kFree;
    stations_.clear();
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;
  std::vector<std::uint32_t> slots_;
  std::vector<Station> stations_;
};

}  // namespace fareflow::metro
