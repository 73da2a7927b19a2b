#include "learn/matrix.hpp"

#include <cmath>
#include <stdexcept>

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

}  // namespace fareflow
