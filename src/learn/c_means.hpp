#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "learn/matrix.hpp"
#include "learn/partition.hpp"

namespace fareflow {

struct CMeansSettings {
  double fuzziness = 2;     ///< the exponent m, above 1
  double tolerance = 1e-5;  ///< stops when no membership moves by more
  int max_iterations = 300;
  int starts = 5;  ///< of the k-means that gives the first centres
  std::uint64_t seed = 0;
};

/// Fuzzy c-means (Bezdek).
struct CMeans {
  Matrix centres;
  double fuzziness = 2;

  /// Fills `memberships`, one per centre, which sum to 1. A feature that is NaN is left out of the distances.
  void predict(std::span<const double> point, std::span<double> memberships) const;
  /// A row per point.
  Matrix predict(const Matrix& points) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & centres & fuzziness;
  }
};

/// `points` hold no NaN. It gives fewer than `count` centres if there are fewer distinct points.
CMeans fuzzy_c_means(const Matrix& points, std::size_t count, const CMeansSettings& settings = {});

/// Each row's cluster of largest membership.
Partition harden(const Matrix& memberships);

}  // namespace fareflow
