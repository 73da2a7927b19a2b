#include "learn/sparse_ridge.hpp"

#include "learn/statistics.hpp"

namespace fareflow {

std::vector<double> refine_ridge(const SparseRows& rows, std::span<const double> targets,
                                 std::span<const double> weights, std::span<const double> precisions,
                                 int steps, std::span<double> coefficients) {
  const std::size_t size = coefficients.size();
  std::vector<double> variances(precisions.begin(), precisions.end()), slope(size);
  for (std::size_t j = 0; j < size; ++j) slope[j] = -precisions[j] * coefficients[j];
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (weights[i] == 0) continue;
    const double pull = weights[i] * (targets[i] - dot(rows.row(i), coefficients));
    for (const Term& term : rows.row(i)) {
      slope[term.column] += pull * term.value;
      variances[term.column] += weights[i] * term.value * term.value;
    }
  }
  for (double& variance : variances) variance = 1 / variance;

  constexpr double kSolved = 1e-12;
  std::vector<double> direction(size), bend(size);
  double last_gain = 1;
  for (int step = 0; step < steps; ++step) {
    double gain = 0;
    for (std::size_t j = 0; j < size; ++j) gain += slope[j] * slope[j] * variances[j];
    if (gain < kSolved) break;
    for (std::size_t j = 0; j < size; ++j) {
      direction[j] = variances[j] * slope[j] + gain / last_gain * direction[j];
      bend[j] = precisions[j] * direction[j];
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (weights[i] == 0) continue;
      const double along = weights[i] * dot(rows.row(i), direction);
#pragma GCC unroll 4
      for (const Term& term : rows.row(i)) bend[term.column] += along * term.value;
    }
    const double length = gain / dot(direction, bend);
    for (std::size_t j = 0; j < size; ++j) {
      coefficients[j] += length * direction[j];
      slope[j] -= length * bend[j];
    }
    last_gain = gain;
  }
  return variances;
}

}  // namespace fareflow
