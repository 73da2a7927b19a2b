#include "engine/record_days.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "core/archive.hpp"
#include "core/error.hpp"
#include "engine/bookkeeping.hpp"
#include "store/results.hpp"

namespace fareflow::engine {
namespace {

Seconds day_start_of(const input::InputSchema& schema, const input::Account& account, const Job& job) {
  return schema.space == input::Space::cards && account.has_clock() ? job.service_day_start : 0;
}

/// Calls `visit(day, mode, size)` for each hour with records. The day is that of service for cards.
template <class Visit>
void for_each_hour(const Job& job, const LoadedInput& loaded, Visit visit) {
  const Seconds day_start = day_start_of(*loaded.schema, loaded.account, job);
  for (const auto& [date, records] : loaded.account.by_date) {
    for (const auto& [size, times] : records.hours) {
      if (!times.empty()) visit(day_of(times.first - day_start), date.second, size);
    }
  }
}

/// Forgets the records of the days that are not `kept`.
template <class Kept>
void keep_days(HeldRecords& held, Kept kept) {
  for (auto& [kind, dates] : held.by_kind) {
    const Seconds day_start = kind == kCards ? held.service_day_start : 0;
    const auto goes = [&](Seconds time) { return !kept(day_of(time - day_start)); };
    for (DateRecords& records : std::views::values(dates)) {
      std::erase_if(records.few, [&](const auto& record) { return goes(record.first); });
      std::ranges::replace_if(
          records.hours, [&](const auto& hour) { return !hour.times.empty() && goes(hour.times.first); },
          DateRecords::Hour{});
    }
    std::erase_if(dates, [](const auto& date) {
      return std::ranges::all_of(date.second.hours, &TimeRange::empty, &DateRecords::Hour::times);
    });
  }
}

}  // namespace

DayRange days_of(const input::InputSchema& schema, const input::Account& account, const Job& job) {
  if (!schema.records || account.main_times.empty()) return {};
  const Seconds day_start = day_start_of(schema, account, job);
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
  if (job.update && !times && !dates && job.held.service_day_start == 0) return 0;
  return dates ? 0 : job.service_day_start;
}

void refuse_empty_period(const Job& job, const Inputs& inputs) {
  const LoadedInput* dated = nullptr;
  bool within = job.update;
  for (const LoadedInput& loaded : inputs.loaded) {
    if (loaded.days.size() > 0) dated = &loaded;
    for_each_hour(job, loaded,
                  [&](Day day, Mode /*mode*/, double /*size*/) { within |= job.period.contains(day); });
  }
  if (dated == nullptr || within) return;
  throw InputError(fmt::format("no record lies in the `period`: {} run from {} to {}", dated->schema->name,
                               format_date(dated->days.first), format_date(dated->days.last)));
}

std::vector<Day> full_days(const Job& job, const Inputs& inputs, std::span<const std::string_view> names,
                           DayRange days, std::optional<Mode> mode) {
  std::map<Day, double> sizes;
  for (const LoadedInput& loaded : inputs.loaded) {
    if (std::ranges::count(names, loaded.schema->name) == 0) continue;
    for_each_hour(job, loaded, [&](Day day, Mode its_mode, double size) {
      if (days.contains(day) && mode.value_or(its_mode) == its_mode) sizes[day] += size;
    });
  }
  return fareflow::full_days(sizes);
}

HeldRecords records_taken_over(const Job& job) {
  std::optional<std::string> bytes = store::Results(job.previous).model(kAccounting);
  if (!bytes)
    throw InputError(job.previous +
                     " cannot be updated: it does not say which days it holds. Run all days again");
  auto held = from_bytes<HeldRecords>(std::move(*bytes));
  keep_days(held, [&](Day day) { return job.keeps_earlier(day); });
  return held;
}

HeldRecords records_held(const Job& job, const Inputs& inputs) {
  HeldRecords held{job.service_day_start, job.held.by_kind};
  for (const LoadedInput& loaded : inputs.loaded) {
    if (loaded.schema->space == input::Space::passengers) continue;
    for (const auto& [date, records] : loaded.account.by_date)
      held.by_kind[HeldRecords::kind_of(*loaded.schema)][date].merge(records);
  }
  keep_days(held, [&](Day day) { return job.period.contains(day); });
  return held;
}

}  // namespace fareflow::engine
