#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fareflow {

/// A feature that is not zero.
struct Term {
  std::int32_t column;
  float value;
};

struct SparseRows {
  std::vector<Term> terms;
  std::vector<std::size_t> starts{0};  ///< of each row, and the end of the last

  void end_row() { starts.push_back(terms.size()); }
  std::size_t size() const { return starts.size() - 1; }
  std::span<const Term> row(std::size_t i) const {
    return std::span(terms).subspan(starts[i], starts[i + 1] - starts[i]);
  }
};

inline double dot(std::span<const Term> terms, std::span<const double> coefficients) {
  // Two sums, so that an addition need not wait for the one before.
  double even = 0, odd = 0;
  std::size_t i = 0;
  for (; i + 2 <= terms.size(); i += 2) {
    even += terms[i].value * coefficients[terms[i].column];
    odd += terms[i + 1].value * coefficients[terms[i + 1].column];
  }
  return even + odd + (i < terms.size() ? terms[i].value * coefficients[terms[i].column] : 0);
}

/// Moves `coefficients` towards the least of
///   sum(weight * (target - row . coefficients)^2) + sum(precision * coefficient^2)
/// by at most `steps` of conjugate gradients. Precisions are above 0; a row of weight 0 costs no time.
/// Returns the variance of each coefficient, were the others known.
std::vector<double> refine_ridge(const SparseRows& rows, std::span<const double> targets,
                                 std::span<const double> weights, std::span<const double> precisions,
                                 int steps, std::span<double> coefficients);

}  // namespace fareflow
