#pragma once

#include <array>
#include <span>
#include <vector>

#include "learn/neighbours.hpp"
#include "network/plane.hpp"

namespace fareflow::network {

/// A point as Neighbours asks for it.
inline std::array<double, 2> coordinates(Point point) { return {point.x, point.y}; }

inline Neighbours index_points(std::span<const Point> points) {
  Matrix rows;
  for (const Point point : points) rows.add_row(coordinates(point));
  return Neighbours(std::move(rows));
}

}  // namespace fareflow::network
