#pragma once

#include <vector>

#include "core/calendar.hpp"
#include "metro/days/clusters.hpp"
#include "metro/days/features.hpp"
#include "metro/days/kinds.hpp"

namespace fareflow::metro {

struct DayType {
  Day day;
  int cluster;    ///< from the data alone; may be kOutlier
  DayKind label;  ///< of the cluster
  DayKind kind;   ///< of the date
  bool unusual;   ///< an outlier, or labelled unlike most days of its kind

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & day & cluster & label & kind & unusual;
  }
};

/// Names the `clusters` of `samples`, which were drawn from `counts`, after the calendar kinds of their days.
/// There is a type for each day of `counts`.
std::vector<DayType> label_days(const DayCounts& counts, const DaySamples& samples, const Partition& clusters,
                                const Calendar& calendar);

struct DayForecast {
  int cluster = kOutlier;  ///< stays so if no day like it was seen
  DayKind label;
  double confidence = 0;  ///< the share of days like it that fell in the cluster
};

/// The commonest type of the known days that are most like `day` by the calendar.
DayForecast forecast_day_type(const std::vector<DayType>& known, Day day, const Calendar& calendar);

}  // namespace fareflow::metro
