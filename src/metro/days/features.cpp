#include "metro/days/features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/partition.hpp"
#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

using Rows = std::vector<std::size_t>;

/// Drift cannot be told from the weekly cycle in less than two weeks.
constexpr std::size_t kMinDaysForDrift = 14;

/// Days on which a station was shut. A quiet station has empty days by chance, so a run of them counts only
/// once it should have held many passengers.
int closed_days(const DayCounts& counts, const DaySamples& samples, std::size_t station,
                double min_passengers, double& passengers) {
  const auto used = [&](std::size_t i) {
    return counts.boardings(samples.rows[i], station) + counts.alightings(samples.rows[i], station);
  };
  double trips_while_used = 0;
  for (std::size_t i = 0; i < samples.rows.size(); ++i) {
    passengers += used(i);
    if (used(i) > 0) trips_while_used += samples.trips[i];
  }
  int closed = 0;
  double missed = 0;
  for (std::size_t i = 0; i < samples.rows.size() && passengers > 0; ++i) {
    missed = used(i) > 0 ? 0 : missed + samples.trips[i] * passengers / trips_while_used;
    closed += missed > min_passengers ? 1 : 0;
  }
  return closed;
}

/// The stations open on every day. If those carry under half of the passengers, the fault lies with a few
/// days, so the stations that were shut least often make up the half.
Rows open_stations(const DayCounts& counts, const DaySamples& samples, const DayTypeSettings& settings) {
  std::vector<double> passengers(counts.boardings.columns());
  std::vector<std::pair<int, std::size_t>> by_closures;
  for (std::size_t station = 0; station < passengers.size(); ++station) {
    const int closed = closed_days(counts, samples, station, settings.closed_passengers, passengers[station]);
    if (passengers[station] > 0) by_closures.emplace_back(closed, station);
  }
  std::ranges::sort(by_closures);
  Rows open;
  double wanted = sum(passengers) / 2;
  for (const auto& [closed, station] : by_closures) {
    if (closed > 0 && wanted <= 0) break;
    open.push_back(station);
    wanted -= passengers[station];
  }
  return open;
}

void append_root_shares(std::span<const double> counts, const Rows& columns, std::vector<double>& features) {
  double total = 0;
  for (const std::size_t column : columns) total += counts[column];
  for (const std::size_t column : columns)
    features.push_back(total > 0 ? std::sqrt(counts[column] / total) : 0);
}

std::vector<double> median_row(const Matrix& points, std::span<const std::size_t> rows) {
  std::vector<double> medians(points.columns());
  std::vector<double> column(rows.size());
  for (std::size_t j = 0; j < medians.size(); ++j) {
    for (std::size_t i = 0; i < rows.size(); ++i) column[i] = points(rows[i], j);
    medians[j] = median(column);
  }
  return medians;
}

/// Splits the days into those like most days of the week, and those more like the weekday that differs
/// most: working days and days off, without a calendar and whichever days the weekend falls on.
std::pair<Rows, Rows> split_by_weekly_cycle(const DaySamples& samples) {
  std::vector<Rows> by_weekday(7);
  for (std::size_t i = 0; i < samples.days.size(); ++i) by_weekday[weekday_of(samples.days[i])].push_back(i);
  Matrix week;
  for (const Rows& rows : by_weekday) {
    if (!rows.empty()) week.add_row(median_row(samples.features, rows));
  }
  const Rows weekdays = first_numbers(week.rows());
  const std::vector<double> usual = median_row(week, weekdays);
  const std::span<const double> odd = week.row(
      std::ranges::max(weekdays, {}, [&](std::size_t i) { return squared_distance(week.row(i), usual); }));
  std::pair<Rows, Rows> groups;
  for (std::size_t i = 0; i < samples.days.size(); ++i) {
    const std::span<const double> day = samples.features.row(i);
    (squared_distance(day, usual) <= squared_distance(day, odd) ? groups.first : groups.second).push_back(i);
  }
  return groups;
}

Matrix centred(const Matrix& points, const Rows& rows) {
  Matrix chosen = points.select_rows(rows);
  const Matrix mean = cluster_means(chosen, Partition(rows.size(), 0));
  for (std::size_t i = 0; i < chosen.rows(); ++i) {
    for (std::size_t j = 0; j < chosen.columns(); ++j) chosen(i, j) -= mean(0, j);
  }
  return chosen;
}

/// Takes the running median of working days from every day. It is scaled by how well it predicts a day that
/// it has not seen, so where nothing drifts nothing is taken, and no noise is added.
void remove_drift(DaySamples& samples, std::size_t window) {
  const auto [working, off] = split_by_weekly_cycle(samples);
  if (working.size() <= window) return;
  Matrix level;
  Matrix level_of_others;
  for (std::size_t i = 0; i < samples.days.size(); ++i) {
    level.add_row(median_row(samples.features, nearest_days(samples.days, working, samples.days[i], window)));
    Rows others = working;
    std::erase(others, i);
    level_of_others.add_row(
        median_row(samples.features, nearest_days(samples.days, others, samples.days[i], window)));
  }
  for (const Rows& group : {working, off}) {
    const Matrix forecast = centred(level_of_others, group);
    const double size = dot(forecast.values(), forecast.values());
    if (size == 0) continue;
    const double scale =
        std::clamp(dot(forecast.values(), centred(samples.features, group).values()) / size, 0.0, 1.0);
    const Matrix drift = centred(level, group);
    for (std::size_t i = 0; i < group.size(); ++i) {
      for (std::size_t j = 0; j < drift.columns(); ++j) samples.features(group[i], j) -= scale * drift(i, j);
    }
  }
}

}  // namespace

double DayCounts::trips(std::size_t row) const {
  return std::max(sum(boardings.row(row)), sum(alightings.row(row)));
}

DaySamples sample_days(const DayCounts& counts, const DayTypeSettings& settings) {
  std::map<Day, double> trips;
  for (std::size_t row = 0; row < counts.days.size(); ++row) trips[counts.days[row]] = counts.trips(row);
  DaySamples samples;
  if (trips.empty()) return samples;
  const std::vector<Day> full = full_days(trips, settings.min_day_share);
  for (std::size_t row = 0; row < counts.days.size(); ++row) {
    if (!std::ranges::binary_search(full, counts.days[row])) continue;
    samples.rows.push_back(row);
    samples.days.push_back(counts.days[row]);
    samples.trips.push_back(counts.trips(row));
  }

  const Rows stations = open_stations(counts, samples, settings);
  // Days with and without times of day would otherwise be told apart by that alone.
  const bool timed = counts.hours.rows() > 0 && std::ranges::all_of(samples.rows, [&](std::size_t row) {
                       return sum(counts.hours.row(row)) > 0;
                     });
  const Rows hours = first_numbers(counts.hours.columns());
  for (const std::size_t row : samples.rows) {
    std::vector<double> features;
    append_root_shares(counts.boardings.row(row), stations, features);
    append_root_shares(counts.alightings.row(row), stations, features);
    if (timed) append_root_shares(counts.hours.row(row), hours, features);
    samples.features.add_row(features);
  }
  if (settings.drift_days > 0 && samples.days.size() >= kMinDaysForDrift)
    remove_drift(samples, settings.drift_days);
  return samples;
}

std::span<const std::size_t> nearest_days(std::span<const Day> days, std::span<const std::size_t> candidates,
                                          Day day, std::size_t count) {
  while (candidates.size() > count) {
    const bool first_is_further = day - days[candidates.front()] > days[candidates.back()] - day;
    candidates = candidates.subspan(first_is_further ? 1 : 0, candidates.size() - 1);
  }
  return candidates;
}

}  // namespace fareflow::metro
