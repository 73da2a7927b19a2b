#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

#include "core/calendar.hpp"
#include "core/hash.hpp"
#include "simulate/simulation.hpp"

namespace fareflow::simulate {

inline constexpr std::int64_t kMostPeople = 100'000'000'000;

/// Who is simulated, and when.
struct Population {
  /// Throws InputError for options out of range.
  Population(const Options& options, Date first_day, int default_days);

  /// Different numbers give different ids, because `mix` is one-to-one.
  PersonId id(std::int64_t number) const { return PersonId{mix(combine(seed, 0) + number)}; }

  std::int64_t people;
  std::uint64_t seed;
  DayRange days;
  int first_year;
  std::vector<DayRange> years;  ///< the whole calendar years that hold the days
  Calendar calendar;
};

/// People cut into runs of consecutive numbers.
struct Blocks {
  std::int64_t people;
  std::int64_t size;

  std::int64_t count() const { return (people + size - 1) / size; }
  auto operator[](std::int64_t block) const {
    return std::views::iota(block * size, std::min(people, (block + 1) * size));
  }
};

}  // namespace fareflow::simulate
