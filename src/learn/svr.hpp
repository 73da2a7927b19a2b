#pragma once

#include <cstddef>
#include <vector>

#include "learn/matrix.hpp"

namespace fareflow {

/// As in libsvm and scikit-learn. The kernel is exp(-gamma * squared distance).
struct SvrSettings {
  double cost = 1;
  double epsilon = 0.02;
  double gamma = 0.05;
  double tolerance = 1e-3;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & cost & epsilon & gamma & tolerance;
  }
};

/// An epsilon-SVR for each of several outputs. They share their samples, so each kernel value serves them
/// all.
class Svr {
 public:
  Svr() = default;
  /// `targets` has a column per output. Takes 4 bytes for each pair of samples, of which there must be some.
  Svr(const Matrix& points, const Matrix& targets, const SvrSettings& settings);

  /// A row per point and a column per output, in single precision: features should be of order 1.
  Matrix predict(const Matrix& points) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & gamma_ & blocks_ & intercepts_;
  }

 private:
  double gamma_ = 0;
  /// For each 8 support vectors: -gamma |v|^2, then each feature times 2 gamma, then each output's weight.
  std::vector<float> blocks_;
  std::vector<double> intercepts_;
};

}  // namespace fareflow
