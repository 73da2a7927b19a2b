#include "learn/k_means.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/random.hpp"

namespace fareflow {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// k-means++: each centre is a point drawn by its squared distance from the centres before it.
Matrix spread_centres(const Matrix& points, std::size_t count, Random random) {
  Matrix centres(0, points.columns());
  std::vector<double> gaps(points.rows(), kInfinity);
  std::vector<double> cumulative(points.rows());
  std::size_t next = random.below(points.rows());
  while (centres.rows() < count) {
    centres.add_row(points.row(next));
    double total = 0;
    for (std::size_t i = 0; i < points.rows(); ++i) {
      gaps[i] = std::min(gaps[i], squared_distance(points.row(i), points.row(next)));
      cumulative[i] = total += gaps[i];
    }
    next = std::ranges::upper_bound(cumulative, random.uniform() * total) - cumulative.begin();
    if (next == points.rows()) break;  // every point lies on a centre
  }
  return centres;
}

/// Gives each point to its nearest centre, and tells whether any changed hands.
bool assign(const Matrix& points, KMeans& model) {
  bool changed = false;
  model.inertia = 0;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    std::pair<double, int> nearest{kInfinity, 0};
    for (std::size_t c = 0; c < model.centres.rows(); ++c) {
      const double gap = squared_distance(points.row(i), model.centres.row(c));
      if (gap < nearest.first) nearest = {gap, c};
    }
    model.inertia += nearest.first;
    changed |= std::exchange(model.clusters[i], nearest.second) != nearest.second;
  }
  return changed;
}

}  // namespace

KMeans refine_k_means(const Matrix& points, Matrix centres, const KMeansSettings& settings) {
  KMeans model{std::move(centres), Partition(points.rows(), -1)};
  for (int round = 0; assign(points, model) && round < settings.max_iterations; ++round) {
    const Matrix means = cluster_means(points, model.clusters);
    const std::vector<std::size_t> sizes = cluster_sizes(model.clusters);
    for (std::size_t c = 0; c < sizes.size(); ++c) {
      if (sizes[c] > 0) std::ranges::copy(means.row(c), model.centres.row(c).begin());
    }
  }
  return model;
}

KMeans k_means(const Matrix& points, std::size_t count, const KMeansSettings& settings) {
  KMeans best;
  if (points.rows() == 0 || count == 0) return best;
  for (int start = 0; start < std::max(settings.starts, 1); ++start) {
    const Random random(settings.seed, "k-means", start);
    KMeans model = refine_k_means(points, spread_centres(points, count, random), settings);
    if (start == 0 || model.inertia < best.inertia) best = std::move(model);
  }
  return best;
}

}  // namespace fareflow
