#pragma once

#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "core/geography.hpp"

namespace fareflow::network {

/// Metres east and north of a plane's centre.
struct Point {
  float x = std::numeric_limits<float>::quiet_NaN();
  float y = std::numeric_limits<float>::quiet_NaN();

  bool known() const { return !std::isnan(x); }
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(float factor) const { return {x * factor, y * factor}; }
  auto operator<=>(const Point&) const = default;
};

inline float dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline float squared_metres(Point a, Point b) { return dot(a - b, a - b); }
inline float metres(Point a, Point b) { return std::sqrt(squared_metres(a, b)); }

/// A flat map of one city. At latitude 45, lengths 50 km from its centre are right within 1%.
class Plane {
 public:
  explicit Plane(Position centre = {0, 0})
      : centre_(centre), east_metres_(kNorthMetres * std::cos(centre.lat * std::numbers::pi / 180)) {}
  /// Around their median, which a few stray positions do not move.
  static Plane around(std::span<const Position> positions);

  Point point(Position at) const {
    return {static_cast<float>(std::remainder(at.lon - centre_.lon, 360) * east_metres_),
            static_cast<float>((at.lat - centre_.lat) * kNorthMetres)};
  }
  /// Rounded to a millionth of a degree, about 10 cm.
  Position position(Point at) const {
    const auto rounded = [](double degrees) { return std::round(degrees * 1e6) / 1e6; };
    return {rounded(centre_.lat + at.y / kNorthMetres),
            rounded(std::remainder(centre_.lon + at.x / east_metres_, 360))};
  }

 private:
  static constexpr double kNorthMetres = 111'195;  ///< in a degree

  Position centre_;
  double east_metres_;
};

}  // namespace fareflow::network
