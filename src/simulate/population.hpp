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

/// People cut into nearly equal runs of consecutive numbers, so that ranks have equal work.
class Blocks {
 public:
  Blocks(std::int64_t people, std::int64_t most_in_block)
      : people_(people), count_(1 + (people - 1) / std::max<std::int64_t>(1, most_in_block)) {}

  std::int64_t count() const { return count_; }
  auto operator[](std::int64_t block) const { return std::views::iota(first_of(block), first_of(block + 1)); }

 private:
  std::int64_t first_of(std::int64_t block) const {
    return block * (people_ / count_) + std::min(block, people_ % count_);
  }

  std::int64_t people_;
  std::int64_t count_;
};

}  // namespace fareflow::simulate
