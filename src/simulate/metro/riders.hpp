#pragma once

#include <cstdint>
#include <vector>

#include "simulate/metro/rides.hpp"
#include "simulate/population.hpp"

namespace fareflow::simulate {

enum class DayType : std::uint8_t { normal_workday, week_start, week_end, weekend, holiday };
enum class Rider : std::uint8_t { commuter, irregular, single };

DayType day_type(const Calendar& calendar, Day day);

/// A trip as it happened. Times count from the midnight before its service day.
struct TrueTrip {
  PersonId card;
  std::int32_t entry_seconds;
  std::int32_t exit_seconds;
  Station origin;
  Station destination;
  std::uint32_t way;  ///< see Rides
  Rider rider;
};

/// Appends one day's trips of card holder number `person`, and those of the holder's share of the city's
/// single-journey tickets.
void add_day_of_trips(const Population& population, const MetroCity& city, const Rides& rides,
                      std::int64_t person, Day day, std::vector<TrueTrip>& trips);

}  // namespace fareflow::simulate
