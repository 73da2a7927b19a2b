#include "learn/matrix.hpp"

#include <cmath>
#include <stdexcept>

#include "core/processor.hpp"
#include "learn/lanes.hpp"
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

FAREFLOW_ALSO_AVX2 void OuterProducts::flush() {
  for (std::size_t top = 0; top < size_; top += 4) {
    for (std::size_t left = 0; left <= top; left += 4) {
      Doubles tile[4] = {};
      for (std::size_t row = 0; row < waiting_; ++row) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) tile[i] += four_from(rows_(row, left)) * rows_(row, top + i);
      }
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) four_from(sums_(top + i, left)) += tile[i];
    }
  }
  waiting_ = 0;
}

OuterProducts::OuterProducts(std::size_t size)
    : size_(size), rows_(64, round_up(size, 4)), sums_(rows_.columns(), rows_.columns()) {}

std::span<double> OuterProducts::next_row() {
  if (waiting_ == rows_.rows()) flush();
  return rows_.row(waiting_++).first(size_);
}

Matrix OuterProducts::sum() {
  flush();
  Matrix whole(size_, size_);
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t j = 0; j <= i; ++j) whole(i, j) = whole(j, i) = sums_(i, j);
  }
  return whole;
}

// By inner products, which take half the time of differences. Where they would cancel to few digits, the
// differences are taken after all.
FAREFLOW_ALSO_AVX2 Matrix pairwise_distances(const Matrix& points) {
  constexpr double kCancelled = 1e-3;
  constexpr std::size_t kVectors = 8, kAbreast = 4 * kVectors;  // points that meet all before them together
  const std::size_t count = points.rows();
  Matrix distances(count, count), moved = points, across(points.columns(), kAbreast);
  std::vector<double> squares(count);
  for (std::size_t i = 0; i < count; ++i) {
    add_multiple(points.row(0), -1, moved.row(i));
    squares[i] = dot(moved.row(i), moved.row(i));
  }
  for (std::size_t first = 0; first < count; first += kAbreast) {
    const std::size_t end = std::min(first + kAbreast, count);
    for (std::size_t i = first; i < end; ++i) {
      for (std::size_t j = 0; j < points.columns(); ++j) across(j, i - first) = moved(i, j);
    }
    for (std::size_t other = 0; other < end; ++other) {
      for (std::size_t i = first; i < end; i += 8) __builtin_prefetch(&distances(other, i), 1);
      Doubles sums[kVectors] = {};
      const double* values = across.values().data();
      for (const double value : moved.row(other)) {
#pragma GCC unroll 8
        for (std::size_t v = 0; v < kVectors; ++v) sums[v] += four_from(values[4 * v]) * value;
        values += kAbreast;
      }
      double products[kAbreast];
#pragma GCC unroll 8
      for (std::size_t v = 0; v < kVectors; ++v) four_from(products[4 * v]) = sums[v];
      for (std::size_t i = std::max(first, other + 1); i < end; ++i) {
        const double both = squares[i] + squares[other], squared = both - 2 * products[i - first];
        distances(other, i) = std::sqrt(
            squared > kCancelled * both ? squared : squared_distance(points.row(i), points.row(other)));
      }
    }
    for (std::size_t top = 0; top < end; top += kAbreast) {
      for (std::size_t i = first; i < end; ++i) {
        for (std::size_t other = top; other < std::min(top + kAbreast, i); ++other)
          distances(i, other) = distances(other, i);
      }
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
