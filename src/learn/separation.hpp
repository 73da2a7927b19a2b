#pragma once

#include <span>
#include <vector>

#include "learn/matrix.hpp"
#include "learn/partition.hpp"

namespace fareflow {

/// Clustering splits any cloud of points. These measures tell whether two clusters are more than such a
/// split.
struct Separation {
  int first;
  int second;
  /// What joining them would add to the weighted sum of squares.
  double cost;
  /// How far apart the centres are, where 1 is as far as the best split of pure noise puts them.
  double significance;
  /// The gap between the centres in units of the spread along it, as standard errors above that of one bell
  /// curve cut in two.
  double gap_errors;
};

/// For every two clusters. A point's noise has a variance inversely proportional to its weight. No cluster
/// may be empty, and one must have several points.
std::vector<Separation> separations(const Matrix& points, std::span<const double> weights,
                                    const Partition& clusters);

}  // namespace fareflow
