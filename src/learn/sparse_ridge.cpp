#include "learn/sparse_ridge.hpp"

#include "learn/matrix.hpp"
#include "learn/statistics.hpp"

namespace fareflow {

namespace {

/// The weighted sum of the rows' outer products with themselves. Where many rows share few columns it is
/// summed up once, and else each product goes through the rows.
class Curvature {
 public:
  Curvature(const SparseRows& rows, std::span<const double> weights, std::size_t size, int steps)
      : rows_(rows), weights_(weights) {
    std::size_t terms = 0, pairs = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::size_t count = weights[i] == 0 ? 0 : rows.row(i).size();
      terms += count;
      pairs += count * (count + 1) / 2;
    }
    constexpr std::size_t kCellCost = 4;  // to clear and to search one, in additions
    if (pairs + kCellCost * size * size < 2 * terms * steps) sum_up(size);
  }

  void add_product(std::span<const double> direction, std::span<double> bend) const {
    for (const auto& [row, column, value] : half_) {
      bend[row] += value * direction[column];
      bend[column] += value * direction[row];
    }
    for (std::size_t i = 0; i < rows_.size() && half_.empty(); ++i) {
      if (weights_[i] == 0) continue;
      const double along = weights_[i] * dot(rows_.row(i), direction);
#pragma GCC unroll 4
      for (const Term& term : rows_.row(i)) bend[term.column] += along * term.value;
    }
  }

 private:
  struct Cell {
    std::uint32_t row, column;
    double value;
  };

  void sum_up(std::size_t size) {
    Matrix half(size, size);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      for (auto terms = rows_.row(i); !terms.empty() && weights_[i] != 0; terms = terms.subspan(1)) {
        double* const cells = half.row(terms[0].column).data();
        const double factor = weights_[i] * terms[0].value;
        cells[terms[0].column] += factor * terms[0].value / 2;
        for (const Term& later : terms.subspan(1)) cells[later.column] += factor * later.value;
      }
    }
    for (std::uint32_t row = 0; row < size; ++row) {
      for (std::uint32_t column = 0; const double value : half.row(row)) {
        if (value != 0) half_.push_back({row, column, value});
        ++column;
      }
    }
  }

  const SparseRows& rows_;
  std::span<const double> weights_;
  std::vector<Cell> half_;  ///< with their mirror images they are the sum; empty if it was not made
};

}  // namespace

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
  const Curvature curvature(rows, weights, size, steps);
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
    curvature.add_product(direction, bend);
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
