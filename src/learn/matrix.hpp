#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

namespace fareflow {

/// Dense and row-major. As the input of a model, a row is a sample and a column a feature.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, double value = 0)
      : rows_(rows), columns_(columns), values_(rows * columns, value) {}
  Matrix(std::initializer_list<std::vector<double>> rows);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  double& operator()(std::size_t row, std::size_t column) { return values_[row * columns_ + column]; }
  double operator()(std::size_t row, std::size_t column) const { return values_[row * columns_ + column]; }
  std::span<double> row(std::size_t row) { return values().subspan(row * columns_, columns_); }
  std::span<const double> row(std::size_t row) const { return values().subspan(row * columns_, columns_); }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

  /// The first row of an empty matrix sets the number of columns.
  void add_row(std::span<const double> values);
  Matrix select_rows(std::span<const std::size_t> rows) const;

  bool operator==(const Matrix&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & rows_ & columns_ & values_;
  }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<double> values_;
};

inline double squared_distance(std::span<const double> a, std::span<const double> b) {
  // Independent sums let the compiler use vector instructions without changing the order of additions.
  constexpr std::size_t kLanes = 4;
  double sums[kLanes] = {};
  std::size_t i = 0;
  for (; i + kLanes <= a.size(); i += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double difference = a[i + lane] - b[i + lane];
      sums[lane] += difference * difference;
    }
  }
  for (; i < a.size(); ++i) sums[0] += (a[i] - b[i]) * (a[i] - b[i]);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Sums the outer products of rows with themselves, as for a covariance. They wait until some have come, so
/// that each sum is loaded once for all of those.
class OuterProducts {
 public:
  explicit OuterProducts(std::size_t size);

  /// The caller fills it before the next call.
  std::span<double> next_row();
  Matrix sum();

 private:
  void flush();

  std::size_t size_;
  Matrix rows_;  ///< with zeros up to a whole number of vectors
  std::size_t waiting_ = 0;
  Matrix sums_;  ///< as wide, and right at least on and below the diagonal
};

/// The Euclidean distance between every two rows: square and symmetric.
Matrix pairwise_distances(const Matrix& points);

/// The reverse: points that lie at these Euclidean distances, with no more features than there are points.
Matrix points_at_distances(const Matrix& distances);

}  // namespace fareflow
