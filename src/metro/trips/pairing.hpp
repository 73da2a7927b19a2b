#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/records.hpp"

// One card's taps become its trips by sort_taps, remove_repeats and pair_taps, in that order.
namespace fareflow::metro {

struct PairingSettings {
  Seconds max_trip_seconds = 3 * kHour;
  Seconds repeat_seconds = kMinute;
  /// A gate lets one person through on a card, but on a bus a second tap pays for a companion.
  Seconds bus_repeat_seconds = 0;
  /// An id with more taps than this within 24 hours is a staff or default id, used by many people.
  int max_taps_per_day = 100;
  /// Times of day between which taps are expected. If they are equal, service never stops.
  Seconds service_from = 4 * kHour + 30 * kMinute;
  Seconds service_until = kHour + 30 * kMinute;

  /// A ready-made trip stands for two taps.
  int max_trips_per_day() const { return (max_taps_per_day + 1) / 2; }
};

/// Sorts by time, then by `order` if that tells all taps of one time apart, and else by every other field. So
/// the order of the source rows leaves no trace.
void sort_taps(std::span<Tap> taps);

/// Whether more than `limit` of `count` events, whose times rise, fall within some 24 hours.
template <class TimeOf>
bool exceeds_daily(std::size_t limit, std::size_t count, TimeOf time_of) {
  for (std::size_t i = limit; i < count; ++i) {
    if (time_of(i) - time_of(i - limit) < kDay) return true;
  }
  return false;
}

/// Whether these sorted taps are too many to be one person's.
bool is_shared_id(std::span<const Tap> taps, const PairingSettings& settings);

/// Drops each tap that does again what the card has just done at the same place. Returns how many. A shared
/// id has no repeats, nor has a card whose times are all whole hours: there, taps that look alike are
/// different rides.
std::size_t remove_repeats(std::vector<Tap>& taps, const PairingSettings& settings);

/// Appends the card's trips in order of time. Each tap ends up in exactly one: an entry or boarding is paired
/// with the next tap of its mode if that ends a trip in time, and any other tap makes a trip of its own.
void pair_taps(std::span<const Tap> taps, const PairingSettings& settings, std::vector<Trip>& trips);

/// Sorts one card's paired and ready-made trips by time. A ready-made one that the taps show too is the same
/// ride, and the one with more stations stays. Those that stay move to the front, and the number left out is
/// returned.
std::size_t merge_trips(std::span<Trip> trips);

/// Sets the flags of one card's trips. `shared` says that its taps show a shared id; its trips may also.
void flag_trips(std::span<Trip> trips, bool shared, const PairingSettings& settings);

}  // namespace fareflow::metro
