#pragma once

#include <cmath>
#include <limits>

namespace fareflow {

/// Degrees. Everything past the reader is in WGS-84.
struct Position {
  double lat = std::numeric_limits<double>::quiet_NaN();
  double lon = std::numeric_limits<double>::quiet_NaN();

  bool known() const { return !std::isnan(lat) && !std::isnan(lon); }
};

/// Along the great circle.
double distance_metres(Position from, Position to);

/// Chinese map services publish positions shifted by some hundred metres: GCJ-02, and Baidu's BD-09 on top of
/// it.
enum class Coordinates { wgs84, gcj02, bd09 };

Position to_wgs84(Position position, Coordinates system);

}  // namespace fareflow
