#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learn/matrix.hpp"

namespace fareflow {

/// Turns features into z-scores. NaN is passed over, and stays NaN.
struct Scaler {
  std::vector<double> means;
  std::vector<double> deviations;  ///< 0 for a feature that does not vary; its z-score is 0

  void apply(std::span<double> point) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & means & deviations;
  }
};

Scaler fit_scaler(const Matrix& points);

/// Of the columns, divided by the number of rows.
Matrix covariance(const Matrix& points);

/// Whether features share enough variance to be reduced to factors.
struct FactorTests {
  double kmo = 0;  ///< Kaiser-Meyer-Olkin; 0.5 is the usual least
  double bartlett_chi_squared = 0;
  double bartlett_p = 1;  ///< of "the features are uncorrelated"

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & kmo & bartlett_chi_squared & bartlett_p;
  }
};

/// Every feature must vary. Fewer than two features, or no more samples than features, fail both tests.
FactorTests test_for_factors(const Matrix& covariance, std::size_t samples);

/// Principal components, the largest first.
struct Factors {
  std::vector<double> variances;
  Matrix axes;  ///< a unit row per factor, whose largest value is positive
};

Factors principal_factors(const Matrix& covariance);

/// Replaces each NaN of a centred point by its expected value given the others.
void fill_from_covariance(const Matrix& covariance, std::span<double> point);

}  // namespace fareflow
