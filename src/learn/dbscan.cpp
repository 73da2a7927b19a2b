#include "learn/dbscan.hpp"

namespace fareflow {

Partition dbscan(const Neighbours& points, double radius, std::size_t min_points) {
  constexpr int kUnseen = -2;
  Partition labels(points.points().rows(), kUnseen);
  std::vector<std::int32_t> near;
  std::vector<std::int32_t> open;
  const auto is_core = [&](std::size_t row) {
    points.within(points.points().row(row), radius, near);
    return near.size() >= min_points;
  };

  int cluster = 0;
  for (std::size_t first = 0; first < labels.size(); ++first) {
    if (labels[first] != kUnseen) continue;
    labels[first] = kNoise;
    if (!is_core(first)) continue;
    // What was taken for noise is no core point, so it joins without being asked again.
    const auto absorb = [&] {
      for (const std::int32_t row : near) {
        if (labels[row] == kUnseen) open.push_back(row);
        if (labels[row] < 0) labels[row] = cluster;
      }
    };
    for (absorb(); !open.empty();) {
      const std::int32_t row = open.back();
      open.pop_back();
      if (is_core(row)) absorb();
    }
    ++cluster;
  }
  return labels;
}

}  // namespace fareflow
