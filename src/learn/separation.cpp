#include "learn/separation.hpp"

#include <algorithm>
#include <cmath>

#include "learn/statistics.hpp"

namespace fareflow {
namespace {

/// The halves of a normal distribution lie this many of their own standard deviations apart...
constexpr double kHalvesGap = 2.65;
/// ...give or take this much, over the root of the degrees of freedom.
constexpr double kHalvesGapError = 2;
/// A small cluster borrows its spread from all clusters, as if from this many more points.
constexpr double kBorrowedPoints = 2;
/// Keeps ratios finite where the points of each cluster coincide.
constexpr double kLeastVariance = 1e-18;

/// The number of equal, independent directions of noise that would give the residuals' spread of lengths:
/// tr(W)^2 / tr(W^2) of their covariance W, without the bias of a small sample (Bai and Saranadasa).
double effective_dimensions(const Matrix& residuals, double freedom) {
  if (freedom < 2) return 1;
  const double trace = dot(residuals.values(), residuals.values());
  // Every pair would cost the square of the number of points; some hundred partners each are as good.
  const std::size_t stride = 1 + residuals.rows() * residuals.rows() / 20'000;
  double squares = 0;
  for (std::size_t i = 0; i < residuals.rows(); ++i) {
    for (std::size_t j = i % stride; j <= i; j += stride) {
      squares += (i == j ? 1 : 2.0 * stride) * std::pow(dot(residuals.row(i), residuals.row(j)), 2);
    }
  }
  const double trace_of_square = (squares - trace * trace / freedom) / ((freedom - 1) * (freedom + 2));
  const double most = residuals.columns();
  return trace_of_square > 0 ? std::clamp(std::pow(trace / freedom, 2) / trace_of_square, 1.0, most) : most;
}

}  // namespace

std::vector<Separation> separations(const Matrix& points, std::span<const double> weights,
                                    const Partition& clusters) {
  const Matrix centres = cluster_means(points, clusters);
  const std::vector<std::size_t> sizes = cluster_sizes(clusters);
  const double freedom = points.rows() - sizes.size();

  Matrix residuals = points;  // scaled to a weight of 1
  Matrix along_centres(points.rows(), sizes.size());
  std::vector<double> squares(sizes.size());
  std::vector<double> noise(sizes.size());  // the sum of 1 / weight
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const std::span<double> residual = residuals.row(i);
    const double scale = std::sqrt(weights[i]);
    for (std::size_t j = 0; j < residual.size(); ++j)
      residual[j] = scale * (residual[j] - centres(clusters[i], j));
    for (std::size_t c = 0; c < sizes.size(); ++c) along_centres(i, c) = dot(residual, centres.row(c));
    squares[clusters[i]] += dot(residual, residual);
    noise[clusters[i]] += 1 / weights[i];
  }
  const double dimensions = effective_dimensions(residuals, freedom);
  const double all_squares = dot(residuals.values(), residuals.values());

  std::vector<Separation> pairs;
  for (int b = 0; b < std::ssize(sizes); ++b) {
    for (int a = 0; a < b; ++a) {
      const double size = sizes[a] + sizes[b];
      const auto blend = [&](double own, double all) {
        return std::max((own + kBorrowedPoints * all / freedom) / (size - 2 + kBorrowedPoints),
                        kLeastVariance);
      };
      // Two lone points show no spread of their own, and may be of a kind that varies more than the rest.
      const double own_squares = squares[a] + squares[b];
      const double variance = size == 2 ? 2 * blend(0, all_squares)
                                        : std::max(blend(own_squares, all_squares), own_squares / (size - 2));
      const double gap =
          std::max(squared_distance(centres.row(a), centres.row(b)), kLeastVariance * kLeastVariance);
      const double gap_noise = noise[a] / (sizes[a] * sizes[a]) + noise[b] / (sizes[b] * sizes[b]);

      // The longest axis of n points of noise in p dimensions measures sqrt(p) + sqrt(n) (Marchenko and
      // Pastur).
      const double length = std::sqrt(dimensions * gap / (gap_noise * variance));
      const double significance = (length - std::sqrt(dimensions)) / (std::sqrt(size - 1) + 0.5);

      double own_along = 0;
      double all_along = 0;
      for (std::size_t i = 0; i < points.rows(); ++i) {
        const double along = std::pow(along_centres(i, a) - along_centres(i, b), 2) / gap;
        all_along += along;
        if (clusters[i] == a || clusters[i] == b) own_along += along;
      }
      const double spread = blend(own_along, all_along) * (noise[a] + noise[b]) / size;
      const double deviations = std::sqrt(std::max(gap - gap_noise * variance, 0.0) / spread);
      const double gap_errors =
          (deviations - kHalvesGap) * std::sqrt(std::max(size - 2, 1.0)) / kHalvesGapError;
      pairs.push_back({a, b, gap / gap_noise, significance, gap_errors});
    }
  }
  return pairs;
}

}  // namespace fareflow
