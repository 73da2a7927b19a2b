#include "metro/trips/quality.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

using Days = std::map<Day, DayTaps>;

/// The median of a measure over the days on which it is above zero: for days off, and for working days.
template <class Measure>
std::array<double, 2> usual(const Days& days, const Calendar& calendar, Measure measure) {
  std::array<std::vector<double>, 2> values;
  for (const auto& [day, taps] : days) {
    if (const double value = measure(taps); value > 0) values[calendar.is_workday(day)].push_back(value);
  }
  return {values[0].empty() ? 0 : median(values[0]), values[1].empty() ? 0 : median(values[1])};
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

void find_faulty_days(const Days& days, const Calendar& calendar, const QualitySettings& settings,
                      std::vector<Finding>& findings) {
  const auto usual_taps =
      usual(days, calendar, [](const DayTaps& day) { return static_cast<double>(day.taps); });
  for (Day day = days.begin()->first; day <= days.rbegin()->first; ++day) {
    const double expected = usual_taps[calendar.is_workday(day)];
    const auto report = [&](Fault fault, std::int64_t found) {
      add(findings, {.fault = fault, .days = {day, day}, .found = found, .expected = std::llround(expected)});
    };
    const auto at = days.find(day);
    if (at == days.end()) {
      report(Fault::missing_day, 0);
      continue;
    }
    const std::int64_t rows = at->second.taps + at->second.repeats;
    const auto taps = static_cast<double>(at->second.taps);
    const auto repeats = static_cast<double>(at->second.repeats);
    const bool overlaps = repeats >= std::max(settings.least_taps, settings.overlap_share * (taps + repeats));
    if (overlaps || taps >= std::max(expected + settings.least_taps, settings.doubled_ratio * expected)) {
      report(Fault::doubled_day, rows);
    } else if (taps <= std::min(expected - settings.least_taps, settings.thin_ratio * expected)) {
      report(Fault::thin_day, rows);
    }
  }
}

/// A station is expected to have its usual share of the day's taps, so a thin day silences none.
void find_silences(const Days& days, const Calendar& calendar, const QualitySettings& settings,
                   Station station, std::vector<Finding>& findings) {
  const auto share = [&](const DayTaps& day) {
    const bool seen = index(station) < day.by_station.size() && day.taps > 0;
    return seen ? static_cast<double>(day.by_station[index(station)]) / static_cast<double>(day.taps) : 0;
  };
  const auto usual_share = usual(days, calendar, share);
  for (const auto& [day, taps] : days) {
    const double expected = usual_share[calendar.is_workday(day)] * static_cast<double>(taps.taps);
    if (share(taps) > 0 || expected < settings.least_taps) continue;
    add(findings, {Fault::silent_station, {day, day}, station, 0, std::llround(expected)});
  }
}

}  // namespace

std::vector<Finding> find_faults(const Days& days, const Calendar& calendar,
                                 const QualitySettings& settings) {
  std::vector<Finding> findings;
  if (days.empty()) return findings;
  find_faulty_days(days, calendar, settings, findings);
  std::size_t stations = 0;
  for (const auto& [day, taps] : days) stations = std::max(stations, taps.by_station.size());
  for (std::size_t station = 0; station < stations; ++station) {
    find_silences(days, calendar, settings, static_cast<Station>(station), findings);
  }
  return findings;
}

}  // namespace fareflow::metro
