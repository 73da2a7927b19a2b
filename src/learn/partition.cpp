#include "learn/partition.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "learn/lanes.hpp"

namespace fareflow {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// A partition without empty clusters.
struct Groups {
  explicit Groups(const Partition& partition) : of(renumber(partition)), sizes(cluster_sizes(of)) {}

  Partition of;
  std::vector<std::size_t> sizes;
};

}  // namespace

Partition renumber(Partition clusters) {
  std::map<int, int> numbers;
  for (int& cluster : clusters) cluster = numbers.try_emplace(cluster, numbers.size()).first->second;
  return clusters;
}

std::vector<std::size_t> cluster_sizes(const Partition& clusters) {
  std::vector<std::size_t> sizes(clusters.empty() ? 0 : std::ranges::max(clusters) + 1);
  for (const int cluster : clusters) ++sizes[cluster];
  return sizes;
}

Matrix cluster_means(const Matrix& points, const Partition& clusters) {
  const std::vector<std::size_t> sizes = cluster_sizes(clusters);
  Matrix means(sizes.size(), points.columns());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t j = 0; j < points.columns(); ++j) means(clusters[i], j) += points(i, j);
  }
  for (std::size_t c = 0; c < sizes.size(); ++c) {
    for (double& sum : means.row(c)) sum /= std::max<double>(sizes[c], 1);
  }
  return means;
}

double silhouette(const Matrix& distances, const Partition& clusters) {
  const auto [of, sizes] = Groups(clusters);
  if (sizes.size() < 2) return kUndefined;
  // Each cluster's rows, added up: how far its samples lie from each sample, as distances are symmetric.
  Matrix sums(sizes.size(), of.size());
  for (std::size_t i = 0; i < of.size(); ++i) add_multiple(distances.row(i), 1, sums.row(of[i]));
  double total = 0;
  for (std::size_t i = 0; i < of.size(); ++i) {
    const std::size_t own = of[i];
    if (sizes[own] == 1) continue;
    const double within = sums(own, i) / (sizes[own] - 1);
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t c = 0; c < sizes.size(); ++c) {
      if (c != own) nearest = std::min(nearest, sums(c, i) / sizes[c]);
    }
    if (nearest != within) total += (nearest - within) / std::max(nearest, within);
  }
  return total / of.size();
}

double davies_bouldin(const Matrix& points, const Partition& clusters) {
  const auto [of, sizes] = Groups(clusters);
  if (sizes.size() < 2) return kUndefined;
  const Matrix means = cluster_means(points, of);
  std::vector<double> scatter(sizes.size());
  for (std::size_t i = 0; i < of.size(); ++i) {
    scatter[of[i]] += std::sqrt(squared_distance(points.row(i), means.row(of[i]))) / sizes[of[i]];
  }
  const Matrix apart = pairwise_distances(means);
  double total = 0;
  for (std::size_t a = 0; a < sizes.size(); ++a) {
    double worst = 0;
    for (std::size_t b = 0; b < sizes.size(); ++b) {
      if (apart(a, b) > 0) worst = std::max(worst, (scatter[a] + scatter[b]) / apart(a, b));
    }
    total += worst;
  }
  return total / sizes.size();
}

double calinski_harabasz(const Matrix& points, const Partition& clusters) {
  const auto [of, sizes] = Groups(clusters);
  if (sizes.size() < 2) return kUndefined;
  const Matrix means = cluster_means(points, of);
  const Matrix overall = cluster_means(points, Partition(of.size(), 0));
  double between = 0;
  double within = 0;
  for (std::size_t i = 0; i < of.size(); ++i) {
    between += squared_distance(means.row(of[i]), overall.row(0));
    within += squared_distance(points.row(i), means.row(of[i]));
  }
  return within == 0 ? 1 : between * (of.size() - sizes.size()) / (within * (sizes.size() - 1));
}

}  // namespace fareflow
