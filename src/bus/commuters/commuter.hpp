#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "bus/stops/stop_map.hpp"
#include "core/calendar.hpp"

namespace fareflow::bus {

enum class CommuterMethod { stays, apriori };

struct CommuterSettings {
  CommuterMethod method = CommuterMethod::stays;
  /// A commute shows on this share of the working days, and on at least `min_days`, with one journey more.
  double min_share = 0.2;
  int min_days = 2;
  double return_share = 0.6;  ///< the same for someone who is seen only on the way home
  double place_metres = 1000;
  double min_confidence = 0.25;             ///< of an inferred end
  Seconds outbound_seconds = 90 * kMinute;  ///< either side of the usual time of leaving for work
  Seconds return_seconds = 3 * kHour;       ///< and of leaving it, which is looser
  Seconds homeward_from = 18 * kHour;       ///< someone who rides one way only, and this late, is going home
  /// Stays count from leaving home to leaving work. A week of short ones may be errands, so they need more
  /// days: then they are taken for part-time work or classes.
  Seconds min_stay_seconds = kHour;
  Seconds full_stay_seconds = 6 * kHour;
  int short_stay_days = 6;
  Seconds period_seconds = 2 * kHour;  ///< of Apriori's items
  Seconds fuzzy_seconds = kHour;
};

/// The days that are searched for commutes.
struct WorkingDays {
  ServiceDays service;
  DayRange days;
  int with_records = 0;  ///< working days that are not nearly empty

  bool holds(Day day) const { return days.contains(day) && service.calendar->is_workday(day); }
  /// On how many of them a commute must show.
  int needed(double share, const CommuterSettings& settings) const {
    return std::max(settings.min_days, static_cast<int>(std::ceil(share * with_records - 1e-9)));
  }
};

enum class Verdict : std::uint8_t { commuter, not_personal, few_days, no_pair, irregular, short_stay };
inline constexpr std::array<std::string_view, 6> kVerdictNames{"commuter", "not_personal", "few_days",
                                                               "no_pair",  "irregular",    "short_stay"};

/// The two ends of a commute, and the two halves of a route that serve them.
enum Side : std::uint8_t { kHome, kWork };
constexpr Side other(Side side) { return side == kHome ? kWork : kHome; }

/// A home or a workplace.
struct Anchor {
  Station station = Station::none;  ///< the one that is used most
  LineStop stop = LineStop::none;
  Point point;
  int stops = 1;  ///< from which the point was estimated
};

/// What was found for one card. All but `verdict` and `days` holds for commuters only.
struct Commute {
  Verdict verdict = Verdict::no_pair;
  int days = 0;  ///< on which the best pair of places was travelled
  Anchor home;
  Anchor work;
  /// Usual times of day. One of the two is unknown for someone who rides one way only.
  Seconds outbound_time = kNoTime;
  Seconds return_time = kNoTime;
  Seconds journey_seconds = kNoTime;  ///< usual, from the first boarding to the last alighting

  bool found() const { return verdict == Verdict::commuter; }
};

}  // namespace fareflow::bus
