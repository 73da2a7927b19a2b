#include "core/geography.hpp"

#include <algorithm>
#include <numbers>

namespace fareflow {
namespace {

using std::numbers::pi;
constexpr double kRadiansPerDegree = pi / 180;

/// GCJ-02 less WGS-84 at a position, in degrees: the published polynomial, on the Krasovsky ellipsoid.
Position gcj02_shift(Position at) {
  constexpr double kAxisMetres = 6378245;
  constexpr double kEccentricitySquared = 0.00669342162296594323;
  const double x = at.lon - 105;
  const double y = at.lat - 35;
  const auto wave = [](double height, double half_turns) {
    return height * std::sin(half_turns * pi) * 2 / 3;
  };
  const double ripple = wave(20, 6 * x) + wave(20, 2 * x);
  const double north = -100 + 2 * x + 3 * y + 0.2 * y * y + 0.1 * x * y + 0.2 * std::sqrt(std::abs(x)) +
                       ripple + wave(20, y) + wave(40, y / 3) + wave(160, y / 12) + wave(320, y / 30);
  const double east = 300 + x + 2 * y + 0.1 * x * x + 0.1 * x * y + 0.1 * std::sqrt(std::abs(x)) + ripple +
                      wave(20, x) + wave(40, x / 3) + wave(150, x / 12) + wave(300, x / 30);
  const double lat = at.lat * kRadiansPerDegree;
  const double flattening = 1 - kEccentricitySquared * std::sin(lat) * std::sin(lat);
  const double meridian_radius = kAxisMetres * (1 - kEccentricitySquared) / std::pow(flattening, 1.5);
  const double parallel_radius = kAxisMetres / std::sqrt(flattening) * std::cos(lat);
  return {north / meridian_radius / kRadiansPerDegree, east / parallel_radius / kRadiansPerDegree};
}

Position from_gcj02(Position shifted) {
  const bool in_china =
      shifted.lon >= 72.004 && shifted.lon <= 137.8347 && shifted.lat >= 0.8293 && shifted.lat <= 55.8271;
  if (!in_china) return shifted;
  // The shift has no closed inverse, but changes so slowly that three steps come within a millimetre.
  Position position = shifted;
  for (int step = 0; step < 3; ++step) {
    const Position shift = gcj02_shift(position);
    position = {shifted.lat - shift.lat, shifted.lon - shift.lon};
  }
  return position;
}

Position bd09_to_gcj02(Position baidu) {
  constexpr double kFrequency = pi * 3000 / 180;
  const double x = baidu.lon - 0.0065;
  const double y = baidu.lat - 0.006;
  const double radius = std::hypot(x, y) - 0.00002 * std::sin(y * kFrequency);
  const double angle = std::atan2(y, x) - 0.000003 * std::cos(x * kFrequency);
  return {radius * std::sin(angle), radius * std::cos(angle)};
}

}  // namespace

double distance_metres(Position from, Position to) {
  constexpr double kEarthRadiusMetres = 6371008.8;
  const double north = std::sin((to.lat - from.lat) * kRadiansPerDegree / 2);
  const double east = std::sin((to.lon - from.lon) * kRadiansPerDegree / 2);
  const double haversine = north * north + std::cos(from.lat * kRadiansPerDegree) *
                                               std::cos(to.lat * kRadiansPerDegree) * east * east;
  return 2 * kEarthRadiusMetres * std::asin(std::sqrt(std::min(haversine, 1.0)));
}

Position to_wgs84(Position position, Coordinates system) {
  if (system == Coordinates::wgs84) return position;
  return from_gcj02(system == Coordinates::bd09 ? bd09_to_gcj02(position) : position);
}

}  // namespace fareflow
