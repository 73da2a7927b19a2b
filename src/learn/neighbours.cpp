#include "learn/neighbours.hpp"

#include <cmath>
#include <limits>
#include <optional>

#include <nanoflann.hpp>

namespace fareflow {
namespace neighbour_search {

// NOLINTBEGIN(readability-identifier-naming): nanoflann calls these members by name
struct PointCloud {
  Matrix points;

  std::size_t kdtree_get_point_count() const { return points.rows(); }
  double kdtree_get_pt(std::size_t row, std::size_t column) const { return points(row, column); }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
};

/// Hands each point that is nearer than `bound` to `take`, which may lower the bound.
template <class Take>
struct Finds {
  using DistanceType = double;
  using IndexType = std::uint32_t;

  double bound;  ///< squared
  Take take;

  double worstDist() const { return bound; }
  bool full() const { return true; }
  void sort() {}
  bool addPoint(double squared, std::uint32_t row) {
    if (squared < bound) take(static_cast<std::int32_t>(row), squared, bound);
    return true;
  }
};
// NOLINTEND(readability-identifier-naming)

template <int kColumns>
using KdTree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, PointCloud>,
                                                   PointCloud, kColumns>;

}  // namespace neighbour_search

using namespace neighbour_search;

struct Neighbours::State {
  PointCloud cloud;
  std::optional<KdTree<2>> flat;  ///< twice as fast as a tree that counts its columns as it runs
  std::optional<KdTree<-1>> any;

  template <class Take>
  void search(std::span<const double> point, double radius, Take take) const {
    Finds<Take> finds{std::nextafter(radius * radius, std::numeric_limits<double>::infinity()), take};
    if (flat) flat->findNeighbors(finds, point.data());
    if (any) any->findNeighbors(finds, point.data());
  }
};

Neighbours::Neighbours(Matrix points) : state_(std::make_unique<State>()) {
  constexpr std::size_t kLeafPoints = 16;
  const nanoflann::KDTreeSingleIndexAdaptorParams shape(kLeafPoints);
  const auto columns = static_cast<int>(points.columns());
  state_->cloud.points = std::move(points);
  if (state_->cloud.points.rows() == 0) return;
  if (columns == 2) {
    state_->flat.emplace(columns, state_->cloud, shape);
  } else {
    state_->any.emplace(columns, state_->cloud, shape);
  }
}

Neighbours::Neighbours(Neighbours&&) noexcept = default;
Neighbours& Neighbours::operator=(Neighbours&&) noexcept = default;
Neighbours::~Neighbours() = default;

const Matrix& Neighbours::points() const { return state_->cloud.points; }

void Neighbours::within(std::span<const double> point, double radius, std::vector<std::int32_t>& rows) const {
  rows.clear();
  state_->search(point, radius,
                 [&](std::int32_t row, double /*squared*/, double& /*bound*/) { rows.push_back(row); });
}

Neighbour Neighbours::nearest(std::span<const double> point, double radius) const {
  Neighbour best;
  state_->search(point, radius, [&](std::int32_t row, double squared, double& bound) {
    bound = squared;
    best = {row, std::sqrt(squared)};
  });
  return best;
}

}  // namespace fareflow
