#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "learn/matrix.hpp"

namespace fareflow {

struct Neighbour {
  std::int32_t row = -1;  ///< -1 if there is none
  double distance = 0;
};

/// A k-d tree over the rows of a matrix, by Euclidean distance. A radius includes its edge.
class Neighbours {
 public:
  explicit Neighbours(Matrix points = {});
  Neighbours(Neighbours&&) noexcept;
  Neighbours& operator=(Neighbours&&) noexcept;
  ~Neighbours();

  const Matrix& points() const;
  /// Replaces `rows` by those within the radius, in an order that depends on the points alone.
  void within(std::span<const double> point, double radius, std::vector<std::int32_t>& rows) const;
  Neighbour nearest(std::span<const double> point, double radius) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fareflow
