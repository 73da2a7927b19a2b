#pragma once

#include <algorithm>
#include <array>

#include "core/time.hpp"
#include "learn/baskets.hpp"

namespace fareflow::metro {

/// Cuts the service day into periods of one length from `first` to `last`, with one more for all that comes
/// before and one for all that comes after. Times count from the midnight before the day, so may pass 24
/// hours.
struct Periods {
  Seconds length = 2 * kHour;
  Seconds first = 6 * kHour;
  Seconds last = 22 * kHour;
  /// A time this near to a boundary belongs partly to the period on the other side.
  Seconds fuzziness = 30 * kMinute;
  Seconds day_start = 3 * kHour;

  /// Period 0 is the early one, and the last is the late one. Either may be of no length.
  int count() const { return static_cast<int>((last - first + length - 1) / length) + 2; }
  Seconds start(int period) const {
    if (period == count()) return day_start + kDay;
    return period == 0 ? day_start : std::min(first + (period - 1) * length, last);
  }
  Seconds end(int period) const { return start(period + 1); }

  int of(Seconds time) const {
    if (time >= last) return count() - 1;
    return time < first ? 0 : 1 + static_cast<int>(time - first) / static_cast<int>(length);
  }

  struct Membership {
    int period;
    Degree degree;
  };
  /// The period of `time` and its nearer neighbour, to degrees that add up to kFullDegree. They fall in a
  /// straight line across a boundary, on which both are a half.
  std::array<Membership, 2> fuzzy(Seconds time) const {
    const int own = of(time);
    const Seconds since = time - start(own);
    const Seconds until = end(own) - time;
    const int other = since < until ? own - 1 : own + 1;
    const Seconds reach = std::min(fuzziness, length / 2);
    const Seconds within = reach - std::min(since, until);
    if (within <= 0 || other < 0 || other == count() || start(other) == end(other)) {
      return {{{own, kFullDegree}, {own, 0}}};
    }
    const auto degree = static_cast<Degree>(kFullDegree * within / (2 * reach));
    return {{{own, static_cast<Degree>(kFullDegree - degree)}, {other, degree}}};
  }

  bool operator==(const Periods&) const = default;
};

}  // namespace fareflow::metro
