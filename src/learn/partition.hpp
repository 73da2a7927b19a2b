#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learn/matrix.hpp"

namespace fareflow {

/// Each sample's cluster, counted from 0.
using Partition = std::vector<int>;

/// Numbers the clusters in the order of their first samples, so that equal groupings compare equal.
Partition renumber(Partition clusters);
std::vector<std::size_t> cluster_sizes(const Partition& clusters);
/// A row per cluster; zeros for one without samples.
Matrix cluster_means(const Matrix& points, const Partition& clusters);

// Indices of how well a partition fits, as scikit-learn defines them. Clusters without samples are
// passed over, and each index is NaN where fewer than two clusters remain.

/// The mean silhouette, in [-1, 1]; higher is better. A sample alone in its cluster counts as 0.
double silhouette(const Matrix& distances, const Partition& clusters);
/// Lower is better.
double davies_bouldin(const Matrix& points, const Partition& clusters);
/// Higher is better.
double calinski_harabasz(const Matrix& points, const Partition& clusters);

}  // namespace fareflow
