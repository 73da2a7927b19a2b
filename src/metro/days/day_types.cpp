#include "metro/days/day_types.hpp"

#include <algorithm>
#include <map>

#include "core/codes.hpp"

namespace fareflow::metro {
namespace {

struct KindCounts {
  std::array<int, kDayKindNames.size()> days{};

  int& operator[](DayKind kind) { return days[index(kind)]; }
  int operator[](DayKind kind) const { return days[index(kind)]; }
  int worked() const { return days[0] + days[1] + days[2]; }
  int off() const { return days[3] + days[4]; }

  /// The special kinds need a majority: a cluster of all working days is `normal_workday` even in a short
  /// week.
  DayKind label() const {
    using enum DayKind;
    if (off() > worked()) return 2 * (*this)[holiday] > off() ? holiday : weekend;
    if (2 * (*this)[week_start] > worked()) return week_start;
    return 2 * (*this)[week_end] > worked() ? week_end : normal_workday;
  }
};

std::vector<DayKind> label_clusters(const DaySamples& samples, const Partition& clusters,
                                    const Calendar& calendar) {
  Matrix points;
  Partition typed;
  std::map<int, KindCounts> kinds;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    if (clusters[i] == kOutlier) continue;
    points.add_row(samples.features.row(i));
    typed.push_back(clusters[i]);
    ++kinds[clusters[i]][kind_of(samples.days[i], calendar)];
  }
  std::vector<DayKind> labels;
  labels.reserve(kinds.size());
  for (const auto& [cluster, counts] : kinds) labels.push_back(counts.label());
  if (labels.empty()) return labels;

  // Working days that look like the weekend are holidays of which the calendar does not know.
  const auto largest = [&](auto days_of) {
    return std::ranges::max_element(kinds, {}, [&](const auto& entry) { return (entry.second.*days_of)(); })
        ->first;
  };
  const int work = largest(&KindCounts::worked);
  const int rest = largest(&KindCounts::off);
  const Matrix apart = pairwise_distances(cluster_means(points, typed));
  for (std::size_t c = 0; c < labels.size() && !is_worked(labels[rest]); ++c) {
    if (is_worked(labels[c]) && apart(c, rest) < apart(c, work)) labels[c] = DayKind::holiday;
  }
  return labels;
}

void mark_unusual(std::vector<DayType>& types) {
  std::map<DayKind, KindCounts> labels_by_kind;
  for (const DayType& type : types) ++labels_by_kind[type.kind][type.label];
  for (DayType& type : types) {
    const bool like_its_kind = type.label == type.kind || (is_worked(type.label) == is_worked(type.kind) &&
                                                           type.label == labels_by_kind[type.kind].label());
    type.unusual = !like_its_kind;
  }
}

}  // namespace

std::vector<DayType> label_days(const DayCounts& counts, const DaySamples& samples, const Partition& clusters,
                                const Calendar& calendar) {
  std::vector<DayType> types;
  types.reserve(counts.days.size());
  for (const Day day : counts.days)
    types.push_back({day, kOutlier, DayKind::outlier, kind_of(day, calendar)});
  const std::vector<DayKind> labels = label_clusters(samples, clusters, calendar);
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    if (clusters[i] == kOutlier) continue;
    types[samples.rows[i]].cluster = clusters[i];
    types[samples.rows[i]].label = labels[clusters[i]];
  }
  mark_unusual(types);
  return types;
}

DayForecast forecast_day_type(const std::vector<DayType>& known, Day day, const Calendar& calendar) {
  const DayKind kind = kind_of(day, calendar);
  // A holiday, if none has been seen, is most like a Sunday.
  const int weekday = kind == DayKind::holiday ? 6 : weekday_of(day);
  const auto likeness = [&](const DayType& other) {
    if (other.cluster == kOutlier || is_worked(other.kind) != is_worked(kind)) return 0;
    if (other.kind == DayKind::holiday && kind == DayKind::holiday) return 4;
    return (other.kind == kind ? 3 : 1) + (weekday_of(other.day) == weekday ? 1 : 0);
  };
  int best = 1;
  for (const DayType& other : known) best = std::max(best, likeness(other));

  DayForecast forecast{.label = kind};
  std::map<int, int> votes;
  int voters = 0;
  for (const DayType& other : known) {
    if (likeness(other) != best) continue;
    ++voters;
    // A tie goes to the more recent.
    if (++votes[other.cluster] >= votes[forecast.cluster]) forecast = {other.cluster, other.label};
  }
  if (voters > 0) forecast.confidence = static_cast<double>(votes[forecast.cluster]) / voters;
  return forecast;
}

}  // namespace fareflow::metro
