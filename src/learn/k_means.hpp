#pragma once

#include <cstddef>
#include <cstdint>

#include "learn/matrix.hpp"
#include "learn/partition.hpp"

namespace fareflow {

struct KMeansSettings {
  int max_iterations = 300;
  int starts = 10;
  std::uint64_t seed = 0;
};

struct KMeans {
  Matrix centres;
  Partition clusters;
  double inertia = 0;  ///< the sum of squared distances to the centres
};

/// Lloyd's algorithm from the given centres. A centre that loses all its points stays where it is.
KMeans refine_k_means(const Matrix& points, Matrix centres, const KMeansSettings& settings = {});

/// The best of several k-means++ starts. It gives fewer than `count` clusters if there are fewer distinct
/// points.
KMeans k_means(const Matrix& points, std::size_t count, const KMeansSettings& settings = {});

}  // namespace fareflow
