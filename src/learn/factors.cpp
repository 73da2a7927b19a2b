#include "learn/factors.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Eigenvalues>
#include <boost/math/special_functions/gamma.hpp>

#include "learn/lanes.hpp"

namespace fareflow {
namespace {

/// Keeps features that are copies of each other from dividing by zero.
constexpr double kLeastFactorVariance = 1e-9;

double inverse_at(const Factors& factors, std::size_t i, std::size_t j, double ridge) {
  double sum = 0;
  for (std::size_t k = 0; k < factors.variances.size(); ++k) {
    sum += factors.axes(k, i) * factors.axes(k, j) / (factors.variances[k] + ridge);
  }
  return sum;
}

}  // namespace

void Scaler::apply(std::span<double> point) const {
  for (std::size_t j = 0; j < point.size(); ++j) {
    if (!std::isnan(point[j])) point[j] = deviations[j] > 0 ? (point[j] - means[j]) / deviations[j] : 0;
  }
}

Scaler fit_scaler(const Matrix& points) {
  Scaler scaler;
  for (std::size_t j = 0; j < points.columns(); ++j) {
    double count = 0, mean = 0, squares = 0;  // Welford's updates give exactly 0 for a constant
    for (std::size_t i = 0; i < points.rows(); ++i) {
      if (std::isnan(points(i, j))) continue;
      const double step = points(i, j) - mean;
      mean += step / ++count;
      squares += step * (points(i, j) - mean);
    }
    const double deviation = count > 0 ? std::sqrt(squares / count) : 0;
    scaler.means.push_back(mean);
    scaler.deviations.push_back(deviation > kLeastFactorVariance * std::abs(mean) ? deviation : 0);
  }
  return scaler;
}

Matrix covariance(const Matrix& points) {
  std::vector<double> means(points.columns());
  for (std::size_t row = 0; row < points.rows(); ++row) add_multiple(points.row(row), 1, means);
  const double count = std::max<double>(points.rows(), 1);
  for (double& mean : means) mean /= count;
  OuterProducts products(means.size());
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const std::span<double> centred = products.next_row();
    std::ranges::copy(points.row(row), centred.begin());
    add_multiple(means, -1, centred);
  }
  Matrix result = products.sum();
  for (double& value : result.values()) value /= count;
  return result;
}

Factors principal_factors(const Matrix& covariance) {
  const auto size = static_cast<Eigen::Index>(covariance.rows());
  Factors factors;
  if (size == 0) return factors;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::Map<const Eigen::MatrixXd>(covariance.values().data(), size, size));
  for (Eigen::Index k = size - 1; k >= 0; --k) {
    const double* column = solver.eigenvectors().col(k).data();
    std::vector<double> axis(column, column + size);
    if (std::ranges::max(axis) < -std::ranges::min(axis)) {
      for (double& value : axis) value = -value;
    }
    factors.axes.add_row(axis);
    factors.variances.push_back(std::max(solver.eigenvalues()[k], 0.0));
  }
  return factors;
}

FactorTests test_for_factors(const Matrix& covariance, std::size_t samples) {
  const std::size_t size = covariance.rows();
  if (size < 2 || samples <= size) return {};
  Matrix correlation(size, size);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      correlation(i, j) = covariance(i, j) / std::sqrt(covariance(i, i) * covariance(j, j));
    }
  }
  const Factors factors = principal_factors(correlation);
  const auto inverse = [&](std::size_t i, std::size_t j) {
    return inverse_at(factors, i, j, kLeastFactorVariance);
  };
  double plain = 0, partial = 0, log_determinant = 0;
  for (std::size_t i = 0; i < size; ++i) {
    log_determinant += std::log(std::max(factors.variances[i], kLeastFactorVariance));
    for (std::size_t j = 0; j < i; ++j) {
      plain += correlation(i, j) * correlation(i, j);
      partial += inverse(i, j) * inverse(i, j) / (inverse(i, i) * inverse(j, j));
    }
  }
  const double chi_squared = std::max(0.0, -(samples - 1 - (2.0 * size + 5) / 6) * log_determinant);
  const double degrees_of_freedom = size * (size - 1) / 2.0;
  return {plain > 0 ? plain / (plain + partial) : 0, chi_squared,
          boost::math::gamma_q(degrees_of_freedom / 2, chi_squared / 2)};
}

void fill_from_covariance(const Matrix& covariance, std::span<double> point) {
  constexpr double kRidge = 0.01;  // near copies among the known features would magnify their noise
  std::vector<std::size_t> known, missing;
  for (std::size_t j = 0; j < point.size(); ++j) (std::isnan(point[j]) ? missing : known).push_back(j);
  if (missing.empty()) return;
  Matrix among_known(known.size(), known.size());
  for (std::size_t i = 0; i < known.size(); ++i) {
    for (std::size_t j = 0; j < known.size(); ++j) among_known(i, j) = covariance(known[i], known[j]);
  }
  const Factors factors = principal_factors(among_known);
  for (const std::size_t gap : missing) point[gap] = 0;
  for (std::size_t i = 0; i < known.size(); ++i) {
    double weight = 0;
    for (std::size_t j = 0; j < known.size(); ++j)
      weight += inverse_at(factors, i, j, kRidge) * point[known[j]];
    for (const std::size_t gap : missing) point[gap] += covariance(gap, known[i]) * weight;
  }
}

}  // namespace fareflow
