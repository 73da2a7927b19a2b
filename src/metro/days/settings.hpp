#pragma once

#include "core/days.hpp"

namespace fareflow::metro {

struct DayTypeSettings {
  int max_types = 8;
  /// The paper's method cuts its trees into this many classes; 0 takes the number on which they agree.
  int classes = 0;

  /// A day with less than this share of a usual day's trips is the edge of an export, or a shutdown.
  double min_day_share = kNearlyEmptyShare;
  /// A station counts as closed when it goes unused for days on which it would have had this many passengers.
  double closed_passengers = 20;
  /// Drift is the running median of this many working days; 0 leaves it in.
  int drift_days = 7;

  /// Two types stay apart if their centres lie this many times as far apart as noise alone would put them...
  double min_significance = 1;
  /// ...and if the gap between them exceeds that of a bell curve cut in two by this many standard errors.
  double min_gap_errors = 3;

  /// A day is an outlier if it lies this many times as far from its type's centre as the type's median day...
  double outlier_distance = 3;
  /// ...or if its trips differ by this factor from the median of the `volume_days` nearest days of its type.
  double outlier_volume = 1.4;
  int volume_days = 15;
  double max_outlier_share = 1.0 / 6;
};

}  // namespace fareflow::metro
