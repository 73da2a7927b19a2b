#include "learn/matrix.hpp"

#include <cmath>
#include <stdexcept>

#include "learn/statistics.hpp"

namespace fareflow {

Matrix::Matrix(std::initializer_list<std::vector<double>> rows) {
  for (const std::vector<double>& values : rows) add_row(values);
}

void Matrix::add_row(std::span<const double> values) {
  if (rows_ == 0) columns_ = values.size();
  if (values.size() != columns_) throw std::invalid_argument("the rows of a matrix must be of one length");
  values_.insert(values_.end(), values.begin(), values.end());
  ++rows_;
}

Matrix Matrix::select_rows(std::span<const std::size_t> rows) const {
  Matrix selected(0, columns_);
  selected.values_.reserve(rows.size() * columns_);
  for (const std::size_t i : rows) selected.add_row(row(i));
  return selected;
}

Matrix pairwise_distances(const Matrix& points) {
  Matrix distances(points.rows(), points.rows());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      distances(i, j) = distances(j, i) = std::sqrt(squared_distance(points.row(i), points.row(j)));
    }
  }
  return distances;
}

Matrix points_at_distances(const Matrix& distances) {
  // The Cholesky factor of the inner products, with the first point as the origin.
  Matrix points(distances.rows(), distances.rows());
  const auto square = [&](std::size_t i, std::size_t j) { return distances(i, j) * distances(i, j); };
  for (std::size_t j = 1; j < points.rows(); ++j) {
    const auto unexplained = [&](std::size_t i) {
      return (square(0, i) + square(0, j) - square(i, j)) / 2 - dot(points.row(i).first(j), points.row(j));
    };
    const double pivot = unexplained(j);
    if (pivot <= 1e-10 * square(0, j)) continue;  // the point opens no new direction
    for (std::size_t i = j; i < points.rows(); ++i) points(i, j) = unexplained(i) / std::sqrt(pivot);
  }
  return points;
}

}  // namespace fareflow
