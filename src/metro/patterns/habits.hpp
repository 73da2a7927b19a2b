#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metro/patterns/trip_items.hpp"

namespace fareflow::metro {

struct HabitSettings {
  double min_days = 3;
  double min_share = 0.4;  ///< of the days on which the card travels
};

struct Habit {
  TripItem trip;
  double days;  ///< the sum of the trip's degrees in the period
  double share;
};

/// How often one card has shown each item. Days can be added and taken away in any order.
class HabitCounts {
 public:
  /// Starts on another card, from what packed() once gave or from nothing. `codes` holds today's code for
  /// each station of that time.
  void start(std::string_view bytes = {}, std::span<const Station> codes = {});
  /// Counts the baskets from `first` up to `end`, a day each. A `sign` of -1 takes them away.
  void add(const Baskets& baskets, std::size_t first, std::size_t end, int sign = 1);

  // These are valid until the next call.
  std::span<const Habit> habits(const HabitSettings& settings);
  /// Empty if no day is counted.
  std::string_view packed();

 private:
  struct Count {
    Item item;
    std::int64_t degrees;
  };

  std::int64_t days_ = 0;
  std::vector<Count> counts_;  ///< rising by item

  std::vector<Count> fresh_, merged_;
  std::vector<std::uint32_t> slots_;  ///< an open hash table of places in fresh_, plus 1
  std::vector<Habit> habits_;
  std::string bytes_;
};

}  // namespace fareflow::metro
