#include "learn/c_means.hpp"

#include <algorithm>
#include <cmath>

#include "learn/k_means.hpp"

namespace fareflow {
namespace {

/// The usual m = 2 makes both exponents whole, and `pow` would take most of the time.
double power(double base, double exponent) {
  if (exponent == 1) return base;
  return exponent == 2 ? base * base : std::pow(base, exponent);
}

double known_squared_distance(std::span<const double> point, std::span<const double> centre) {
  double sum = 0;
  for (std::size_t j = 0; j < point.size(); ++j) {
    if (!std::isnan(point[j])) sum += (point[j] - centre[j]) * (point[j] - centre[j]);
  }
  return sum;
}

/// Moves each centre to the mean of the points, weighted by membership, and returns the largest change in
/// a membership since the last call.
double move_centres(const Matrix& points, CMeans& model, Matrix& memberships) {
  const std::size_t count = model.centres.rows();
  Matrix sums(count, points.columns());
  std::vector<double> weights(count);
  std::vector<double> fresh(count);
  double change = 0;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const std::span<const double> point = points.row(i);
    model.predict(point, fresh);
    for (std::size_t c = 0; c < count; ++c) {
      change = std::max(change, std::abs(fresh[c] - memberships(i, c)));
      memberships(i, c) = fresh[c];
      const double weight = power(fresh[c], model.fuzziness);
      weights[c] += weight;
      const std::span<double> sum = sums.row(c);
      for (std::size_t j = 0; j < point.size(); ++j) sum[j] += weight * point[j];
    }
  }
  for (std::size_t c = 0; c < count; ++c) {
    if (weights[c] == 0) continue;
    for (std::size_t j = 0; j < points.columns(); ++j) model.centres(c, j) = sums(c, j) / weights[c];
  }
  return change;
}

}  // namespace

void CMeans::predict(std::span<const double> point, std::span<double> memberships) const {
  if (memberships.empty()) return;
  for (std::size_t c = 0; c < centres.rows(); ++c) {
    const double gap = squared_distance(point, centres.row(c));
    memberships[c] = std::isnan(gap) ? known_squared_distance(point, centres.row(c)) : gap;
  }
  // Ratios to the nearest gap cannot overflow, and a point on a centre belongs to that centre alone.
  const double nearest = std::ranges::min(memberships);
  const double exponent = 1 / (fuzziness - 1);
  double total = 0;
  for (double& gap : memberships) total += gap = gap == nearest ? 1 : power(nearest / gap, exponent);
  const double scale = 1 / total;
  for (double& weight : memberships) weight *= scale;
}

Matrix CMeans::predict(const Matrix& points) const {
  Matrix memberships(points.rows(), centres.rows());
  for (std::size_t i = 0; i < points.rows(); ++i) predict(points.row(i), memberships.row(i));
  return memberships;
}

CMeans fuzzy_c_means(const Matrix& points, std::size_t count, const CMeansSettings& settings) {
  // A rough k-means is enough to tell a good start from a bad one.
  const KMeansSettings rough{.max_iterations = 10, .starts = settings.starts, .seed = settings.seed};
  CMeans model{k_means(points, count, rough).centres, settings.fuzziness};
  Matrix memberships(points.rows(), model.centres.rows());
  for (int round = 0; round < settings.max_iterations; ++round) {
    if (move_centres(points, model, memberships) <= settings.tolerance) break;
  }
  return model;
}

Partition harden(const Matrix& memberships) {
  Partition clusters(memberships.rows());
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    clusters[i] = std::ranges::max_element(memberships.row(i)) - memberships.row(i).begin();
  }
  return clusters;
}

}  // namespace fareflow
