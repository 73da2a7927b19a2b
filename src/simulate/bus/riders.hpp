#pragma once

#include <cstdint>
#include <vector>

#include "simulate/bus/town.hpp"
#include "simulate/population.hpp"

namespace fareflow::simulate {

struct BusRider {
  enum Kind : std::uint8_t { day, shift, occasional };

  BusRider(const Population& population, const BusTown& town, std::int64_t person);

  std::int64_t number;
  Kind kind = occasional;
  Point home;
  Point work;  ///< for an occasional rider, a favourite place
  double arrival_seconds = 0;
  double working_seconds = 0;
  double keenness = 0;  ///< the chance that a journey to or from work is by bus; else outings on a day
};

struct BusRide {
  std::int32_t seconds;  ///< of boarding, from the day's midnight
  std::int16_t line;
  std::int16_t from;  ///< places along direction 0
  std::int16_t to;

  int direction() const { return to > from ? 0 : 1; }
};

/// Appends the rides that belong to this day's outings. A night shift's ride home falls on the next morning.
void add_day_of_rides(const Population& population, const BusTown& town, const BusRider& rider, Day day,
                      std::vector<BusRide>& rides);

}  // namespace fareflow::simulate
