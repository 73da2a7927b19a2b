#include "simulate/population.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace fareflow::simulate {

Population::Population(const Options& options, Date first_day, int default_days)
    : people(options.people),
      seed(options.seed),
      first_year(first_day.year),
      calendar(*built_in_calendar("CN")) {
  if (people < 1 || people > kMostPeople) {
    throw InputError(fmt::format("--people must be from 1 to {}, not {}", kMostPeople, people));
  }
  const Day first = *to_day(first_day);
  const int last_year = year_of(calendar.breaks().back().days.last);
  const int most_days = new_year(last_year + 1) - first;
  const int count = options.days.value_or(default_days);
  if (count < 1 || count > most_days) {
    throw InputError(fmt::format(
        "--days must be from 1 to {}, not {}: the days start on {}, and holidays are known up to {}",
        most_days, count, format_date(first), last_year));
  }
  days = {first, first + count - 1};
  for (int year = first_year; new_year(year) <= days.last; ++year)
    years.push_back({new_year(year), new_year(year + 1) - 1});
}

}  // namespace fareflow::simulate
