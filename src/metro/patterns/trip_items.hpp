#pragma once

#include <span>
#include <vector>

#include "core/records.hpp"
#include "learn/baskets.hpp"
#include "metro/patterns/periods.hpp"

namespace fareflow::metro {

/// A trip as an item. A basket holds one card's trips of one service day.
struct TripItem {
  Station origin;
  Station destination;
  int period;

  /// Codes sort as the members do. A station's code is below 2^22, and a period below 2^11.
  Item code() const { return Item{index(origin)} << 33 | Item{index(destination)} << 11 | period; }
  static TripItem of(Item code) {
    return {static_cast<Station>(code >> 33), static_cast<Station>(code >> 11 & ((1 << 22) - 1)),
            static_cast<int>(code & ((1 << 11) - 1))};
  }
};

/// Adds a basket for each of `days` on which a card made observed trips between two stations. Its trips are
/// in order of time.
void add_card_baskets(std::span<const Trip> trips, DayRange days, const Periods& periods, Baskets& baskets);

/// A trip near a boundary is an item in both periods, which is no pattern.
bool repeats_a_trip(const Itemset& items);

}  // namespace fareflow::metro
