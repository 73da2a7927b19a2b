#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/bucket.hpp"
#include "rail/chains.hpp"

// What the railway's stages hand on.
namespace fareflow::stages {

inline constexpr std::array<std::string_view, 3> kTicketTypeNames = {"adult", "student", "child"};

/// From `railway`, which also provides the rail::Context.
struct Cities {
  std::vector<City> of_station;
  std::vector<City> meant;  ///< by city: the one with stations that its name stands for, or itself
};

/// From `tickets`, for each bucket.
struct Histories {
  engine::ByPerson<Ticket> tickets;
  std::vector<rail::Passenger> passengers;
  /// By name, since this run may not know the city. Empty without `previous`.
  std::vector<std::string_view> previous_homes;
};

/// From `residence` and from `rings`, for each bucket. They reach past the job's period.
using Residences = engine::ByPerson<rail::Residence>;
using Rings = engine::ByPerson<rail::Ring>;

/// From `chains`, for each bucket, within the period. It also provides its rail::ChainSettings.
struct Chain {
  int year;
  rail::ChainType type;
};

/// Those of a passenger's rings that start in the period. Tables number them from 1.
inline std::span<const rail::Ring> reported(std::span<const rail::Ring> rings, DayRange period) {
  while (!rings.empty() && rings.front().start < start_of(period.first)) rings = rings.subspan(1);
  while (!rings.empty() && rings.back().start >= start_of(period.last + 1))
    rings = rings.first(rings.size() - 1);
  return rings;
}

inline bool reports_year(DayRange period, int year) {
  return year >= year_of(period.first) && year <= year_of(period.last);
}

/// NaN, which tables show as empty, if there is no whole.
inline double share_of(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? kNoNumber : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace fareflow::stages
