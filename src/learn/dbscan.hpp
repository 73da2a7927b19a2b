#pragma once

#include <cstddef>

#include "learn/neighbours.hpp"
#include "learn/partition.hpp"

namespace fareflow {

inline constexpr int kNoise = -1;

/// DBSCAN, with scikit-learn's labels. A core point has `min_points` within `radius`, itself included.
/// Clusters are numbered in the order of their first core points, and a border point joins the first that
/// reaches it. Memory is linear, since no neighbourhood is kept.
Partition dbscan(const Neighbours& points, double radius, std::size_t min_points);

}  // namespace fareflow
