#include "engine/record_days.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/archive.hpp"
#include "core/error.hpp"
#include "engine/bookkeeping.hpp"
#include "store/results.hpp"

namespace fareflow::engine {
namespace {

/// The reader went by the job's start of the service day, before it knew whether there are dates alone.
Day true_day(const Job& job, const LoadedInput& loaded, const input::DayRows& rows) {
  return day_of(rows.times.first - (loaded.schema->space == input::Space::cards ? job.service_day_start : 0));
}

}  // namespace

DayRange days_of(const input::InputSchema& schema, const input::Account& account, const Job& job) {
  if (!schema.records || account.main_times.empty()) return {};
  const Seconds day_start =
      schema.space == input::Space::cards && account.has_clock() ? job.service_day_start : 0;
  return {day_of(account.main_times.first - day_start), day_of(account.main_times.last - day_start)};
}

Seconds service_day_start_for(const Job& job, const Inputs& inputs) {
  bool times = false;
  bool dates = false;
  for (const LoadedInput& loaded : inputs.loaded) {
    if (loaded.schema->space != input::Space::cards || loaded.days.size() == 0) continue;
    times |= loaded.account.has_clock();
    dates |= loaded.account.has_dates_alone();
  }
  if (times && dates && job.service_day_start != 0) {
    throw InputError(
        "some files of taps or trips have times and others dates alone, which would fall before the service "
        "day starts. Set `service_day_start: \"00:00\"`");
  }
  return dates ? 0 : job.service_day_start;
}

void refuse_empty_period(const Job& job, const Inputs& inputs) {
  const LoadedInput* outside = nullptr;
  for (const LoadedInput& loaded : inputs.loaded) {
    if (loaded.days.within(job.period).size() > 0) return;
    if (loaded.days.size() > 0) outside = &loaded;
  }
  if (outside == nullptr || job.update) return;
  throw InputError(fmt::format("no record lies in the `period`: {} run from {} to {}", outside->schema->name,
                               format_date(outside->days.first), format_date(outside->days.last)));
}

std::vector<Day> full_days(const Job& job, const Inputs& inputs, std::span<const std::string_view> names,
                           std::optional<Mode> mode) {
  // A row of counts is many riders, so it is not weighed against a card's.
  std::map<input::Space, std::map<Day, double>> rows;
  for (const LoadedInput& loaded : inputs.loaded) {
    if (std::ranges::count(names, loaded.schema->name) == 0) continue;
    for (const auto& [key, day] : loaded.account.by_day) {
      if (!mode || key.second == *mode)
        rows[loaded.schema->space][true_day(job, loaded, day)] += static_cast<double>(day.rows);
    }
  }
  std::set<Day> days;
  for (const auto& entry : rows)
    std::ranges::copy(fareflow::full_days(entry.second), std::inserter(days, days.end()));
  return {days.begin(), days.end()};
}

HeldDays days_taken_over(const Job& job) {
  std::optional<std::string> bytes = store::Results(job.previous).model(kAccounting);
  if (!bytes)
    throw InputError(job.previous +
                     " cannot be updated: it does not say which days it holds. Run all days again");
  auto held = from_bytes<HeldDays>(std::move(*bytes));
  std::erase_if(held.times, [&](const auto& entry) { return !job.keeps_earlier(entry.first.first); });
  return held;
}

// A few records with a wrong clock do not hold their day against its own export.
HeldDays days_held(const Job& job, const Inputs& inputs) {
  constexpr std::string_view kUpdated[] = {"taps", "trips", "od_counts", "station_counts"};
  HeldDays held = job.held ? *job.held : HeldDays{};
  held.day_start = job.service_day_start;
  const std::vector<Day> full[kModes] = {full_days(job, inputs, kUpdated, Mode::metro),
                                         full_days(job, inputs, kUpdated, Mode::bus)};
  for (const LoadedInput& loaded : inputs.loaded) {
    if (std::ranges::count(kUpdated, loaded.schema->name) == 0) continue;
    for (const auto& [cell, rows] : loaded.account.by_day) {
      const std::pair key(true_day(job, loaded, rows), cell.second);
      const bool counts =
          held.times.contains(key) || std::ranges::binary_search(full[index(key.second)], key.first);
      if (!counts || !job.period.contains(key.first)) continue;
      const Seconds start = start_of(key.first) + held.day_start;
      held.times[key].merge(loaded.schema->space == input::Space::counts ? TimeRange{start, start + kDay - 1}
                                                                         : rows.times);
    }
  }
  return held;
}

}  // namespace fareflow::engine
