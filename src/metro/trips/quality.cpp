#include "metro/trips/quality.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

using Days = std::map<Day, DayRecords>;

/// The median of a measure over the days on which it is above zero: for days off, and for working days.
template <class Measure>
std::array<double, 2> usual(const Days& days, const Calendar& calendar, Measure measure) {
  std::array<std::vector<double>, 2> values;
  for (const auto& [day, records] : days) {
    if (const double value = measure(records); value > 0) values[calendar.is_workday(day)].push_back(value);
  }
  // The upper median: beside one stray record, a whole day is the usual one.
  const auto middle = [](std::vector<double>& of_kind) {
    std::ranges::sort(of_kind);
    return of_kind.empty() ? 0 : of_kind[of_kind.size() / 2];
  };
  return {middle(values[0]), middle(values[1])};
}

/// The standard deviation of a day's log records among the days of its kind, judged by the middle ones so
/// that faults do not raise it. Terms and seasons make it large on a railway.
double spread_of_days(const Days& all, const Calendar& calendar) {
  constexpr double kDeviationsPerMedian = 1.4826;
  constexpr std::size_t kLeastDays = 14;
  std::array<std::vector<double>, 2> logs;
  for (const auto& [day, records] : all) {
    if (records.records > 0) logs[calendar.is_workday(day)].push_back(std::log(records.records));
  }
  std::vector<double> distances;
  for (std::vector<double>& of_kind : logs) {
    const double usual = of_kind.empty() ? 0 : median(of_kind);
    for (const double value : of_kind) distances.push_back(std::abs(value - usual));
  }
  return distances.size() < kLeastDays ? 0 : kDeviationsPerMedian * median(distances);
}

/// Joins a finding to the one before if it carries it on.
void add(std::vector<Finding>& findings, const Finding& finding) {
  Finding* last = findings.empty() ? nullptr : &findings.back();
  if (last == nullptr || last->fault != finding.fault || last->station != finding.station ||
      last->days.last + 1 != finding.days.first) {
    findings.push_back(finding);
    return;
  }
  last->days.last = finding.days.last;
  last->found += finding.found;
  last->expected += finding.expected;
}

bool is_near_festival(Day day, const Calendar& calendar, double reach) {
  return std::ranges::any_of(calendar.breaks(), [&](const Break& off) {
    return std::max(off.days.first - day, day - off.days.last) <= reach * off.days.size();
  });
}

void find_faulty_days(const Days& days, const Calendar& calendar, const QualitySettings& settings,
                      std::vector<Finding>& findings) {
  const double doubled_ratio = std::max(
      settings.doubled_ratio, std::exp(settings.doubled_deviations * spread_of_days(days, calendar)));
  const auto usual_records =
      usual(days, calendar, [](const DayRecords& day) { return static_cast<double>(day.records); });
  for (Day day = days.begin()->first; day <= days.rbegin()->first; ++day) {
    const double expected = usual_records[calendar.is_workday(day)];
    const auto report = [&](Fault fault, std::int64_t found) {
      add(findings, {.fault = fault, .days = {day, day}, .found = found, .expected = std::llround(expected)});
    };
    const auto at = days.find(day);
    if (at == days.end()) {
      report(Fault::missing_day, 0);
      continue;
    }
    const std::int64_t rows = at->second.records + at->second.copies;
    const auto records = static_cast<double>(at->second.records);
    const auto copies = static_cast<double>(at->second.copies);
    const bool overlaps =
        copies >= std::max(settings.least_records, settings.overlap_share * (records + copies));
    const bool crowded = records >= std::max(expected + settings.least_records, doubled_ratio * expected);
    if (overlaps || (crowded && !is_near_festival(day, calendar, settings.festival_reach))) {
      report(Fault::doubled_day, rows);
    } else if (records <= std::min(expected - settings.least_records, settings.thin_ratio * expected)) {
      report(Fault::thin_day, rows);
    }
  }
}

/// A station is expected to have its usual share of the day's records, so a thin day silences none.
void find_silences(const Days& days, const Calendar& calendar, const QualitySettings& settings,
                   std::size_t station, std::vector<Finding>& findings) {
  const auto share = [&](const DayRecords& day) {
    return day.records > 0 ? static_cast<double>(day.count_at(station)) / static_cast<double>(day.records)
                           : 0;
  };
  const auto usual_share = usual(days, calendar, share);
  for (const auto& [day, records] : days) {
    const double expected = usual_share[calendar.is_workday(day)] * static_cast<double>(records.records);
    if (share(records) > 0 || expected < settings.least_records) continue;
    add(findings, {Fault::silent_station, {day, day}, station, 0, std::llround(expected)});
  }
}

/// On some days, by the station's share of all other days of their kinds. Its share of the days on which it
/// has any would make much of a halt with six tickets a year.
double due_records(const Days& all, const Calendar& calendar, std::size_t station, DayRange days) {
  std::array<double, 2> within{}, outside{}, at_station{};
  for (const auto& [day, records] : all) {
    const bool kind = calendar.is_workday(day);
    (days.contains(day) ? within : outside)[kind] += static_cast<double>(records.records);
    at_station[kind] += static_cast<double>(records.count_at(station));
  }
  const auto due = [&](bool kind) { return at_station[kind] * within[kind] / std::max(outside[kind], 1.0); };
  return due(false) + due(true);
}

/// Whether a silent station is only a small one, or a thin day only the lull of a public holiday.
bool is_excused(const Finding& finding, const Days& all, const Calendar& calendar,
                const QualitySettings& settings) {
  if (finding.station)
    return due_records(all, calendar, *finding.station, finding.days) < settings.least_records;
  const Break* holiday = calendar.break_at(finding.days.first);
  return finding.fault == Fault::thin_day && holiday != nullptr &&
         holiday->days.contains(finding.days.last) &&
         static_cast<double>(finding.found) / static_cast<double>(finding.expected) >
             settings.thin_ratio * settings.thin_ratio;
}

}  // namespace

std::vector<Finding> find_faults(const Days& days, const Calendar& calendar,
                                 const QualitySettings& settings) {
  std::vector<Finding> findings;
  if (days.empty()) return findings;
  find_faulty_days(days, calendar, settings, findings);
  std::size_t stations = 0;
  for (const auto& [day, records] : days) stations = std::max(stations, records.by_station.size());
  for (std::size_t station = 0; station < stations; ++station) {
    find_silences(days, calendar, settings, station, findings);
  }
  std::erase_if(findings,
                [&](const Finding& finding) { return is_excused(finding, days, calendar, settings); });
  return findings;
}

}  // namespace fareflow::metro
