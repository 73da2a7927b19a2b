#pragma once

#include <cstdint>
#include <vector>

#include "learn/matrix.hpp"
#include "learn/partition.hpp"

namespace fareflow {

/// The maximum spanning forest of a fuzzy similarity: 1 for equal points, falling in a straight line to 0 at
/// a distance of 1. Cut at lambda, it gives the classes of the similarity's max-min transitive closure.
struct FuzzyTree {
  struct Edge {
    std::int32_t from;
    std::int32_t to;
    double similarity;
  };

  std::size_t samples = 0;
  std::vector<Edge> edges;

  /// Keeps the edges of at least this similarity.
  Partition cut(double lambda) const;
};

/// Exact, by Borůvka's rounds on a k-d tree, so it needs no matrix of all pairs. It leaves out the edges
/// below `least_lambda`.
FuzzyTree fuzzy_tree(const Matrix& points, double least_lambda = 0);

}  // namespace fareflow
