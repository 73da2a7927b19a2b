#include "engine/job_calendar.hpp"

#include <set>

#include <fmt/format.h>

#include "core/error.hpp"

namespace fareflow::engine {

Calendar build_calendar(const Job& job, const Inputs& inputs) {
  std::vector<SpecialDay> days;
  for (const std::string& name : job.calendars)
    std::ranges::move(*built_in_calendar(name), std::back_inserter(days));
  const input::Rows& rows = inputs.small.at("calendar");
  const input::Column date = rows["date"], kind = rows["kind"], name = rows["name"];
  for (std::size_t row = 0; row < rows.size; ++row)
    days.push_back({day_of(date[row]), kind[row] == 0, std::string(name.text(row))});

  // A New Year's holiday may begin in December, and says nothing of the rest of that year.
  std::set<int> years;
  for (const SpecialDay& day : days) {
    if (date_of(day.day).month < 12) years.insert(year_of(day.day));
  }
  for (const LoadedInput& loaded : inputs.loaded) {
    const DayRange reported = loaded.days.within(job.period);
    if (job.calendars.empty() || reported.size() == 0) continue;
    for (int year = year_of(reported.first); year <= year_of(reported.last); ++year) {
      if (years.contains(year)) continue;
      throw InputError(
          fmt::format("calendar {0} has no holidays for {1}, and {2} run from {3} to {4}. Write that year's "
                      "days into a file, as\n"
                      "  date,kind\n  {1}-01-01,holiday\n  {1}-01-04,workday\n"
                      "and set `calendar: [{0}, holidays-{1}.csv]`. If those dates are mistakes, leave them "
                      "out with `period`.",
                      job.calendars[0], year, loaded.schema->name, format_date(loaded.days.first),
                      format_date(loaded.days.last)));
    }
  }
  return Calendar(std::move(days));
}

}  // namespace fareflow::engine
