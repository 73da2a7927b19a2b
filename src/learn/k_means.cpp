#include "learn/k_means.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/processor.hpp"
#include "core/random.hpp"
#include "learn/lanes.hpp"

namespace fareflow {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// k-means++: each centre is a point drawn by its squared distance from the centres before it.
Matrix spread_centres(const Matrix& points, std::size_t count, Random random) {
  Matrix centres(0, points.columns());
  std::vector<double> gaps(points.rows(), kInfinity);
  std::vector<double> cumulative(points.rows());
  std::size_t next = random.below(points.rows());
  while (centres.rows() < count) {
    centres.add_row(points.row(next));
    double total = 0;
    for (std::size_t i = 0; i < points.rows(); ++i) {
      gaps[i] = std::min(gaps[i], squared_distance(points.row(i), points.row(next)));
      cumulative[i] = total += gaps[i];
    }
    next = std::ranges::upper_bound(cumulative, random.uniform() * total) - cumulative.begin();
    if (next == points.rows()) break;  // every point lies on a centre
  }
  return centres;
}

/// Lloyd's rounds, which look only at the points that may have changed hands (after Hamerly). A point's lead
/// over its second nearest centre shrinks by no more than the two longest moves of each round.
class Lloyd {
 public:
  Lloyd(const Matrix& points, Matrix centres)
      : points_(points),
        model_{std::move(centres), Partition(points.rows(), -1)},
        sums_(model_.centres.rows(), points.columns()),
        sizes_(sums_.rows()),
        safe_until_(points.rows()),
        due_(points.rows()),
        across_(points.columns(), round_up(sums_.rows(), 4)),
        gaps_(across_.columns()) {}

  /// Gives each point to its nearest centre, and tells whether any changed hands.
  FAREFLOW_ALSO_AVX2 bool assign() {
    for (std::size_t c = 0; c < sums_.rows(); ++c) {
      for (std::size_t j = 0; j < sums_.columns(); ++j) across_(j, c) = model_.centres(c, j);
    }
    std::size_t count = 0;
    for (std::size_t i = 0; i < points_.rows(); ++i) {
      due_[count] = i;
      count += safe_until_[i] <= drift_ ? 1 : 0;
    }
    bool changed = false;
    for (const std::size_t i : std::span(due_).first(count)) {
      measure(points_.row(i));
      double least = kInfinity, second = kInfinity;
      int nearest = 0;
      for (int c = 0; c < std::ssize(sizes_); ++c) {
        const double gap = gaps_[c];
        nearest += (c - nearest) * int{gap < least};
        second = std::min(second, std::max(gap, least));
        least = std::min(gap, least);
      }
      safe_until_[i] = drift_ + kRounding * (std::sqrt(second) - std::sqrt(least));
      const int before = std::exchange(model_.clusters[i], nearest);
      if (before == nearest) continue;
      if (before >= 0) count_in(i, before, -1);
      count_in(i, nearest, 1);
      changed = true;
    }
    return changed;
  }

  void move_centres() {
    double longest = 0, second = 0;
    for (std::size_t c = 0; c < sizes_.size(); ++c) {
      if (sizes_[c] == 0) continue;
      double move = 0;
      for (std::size_t j = 0; j < sums_.columns(); ++j) {
        const double mean = sums_(c, j) / sizes_[c], step = mean - std::exchange(model_.centres(c, j), mean);
        move += step * step;
      }
      second = std::max(second, std::min(move, longest));
      longest = std::max(move, longest);
    }
    drift_ += std::sqrt(longest) + std::sqrt(second);
  }

  KMeans finish() {
    for (std::size_t i = 0; i < points_.rows(); ++i)
      model_.inertia += squared_distance(points_.row(i), model_.centres.row(model_.clusters[i]));
    return std::move(model_);
  }

 private:
  static constexpr double kRounding = 1 - 1e-6;

  /// Sets the squared gaps to all centres.
  [[gnu::always_inline]] void measure(std::span<const double> point) {
    for (std::size_t first = 0; first < gaps_.size(); first += 4) {
      Doubles sum{};
      for (std::size_t j = 0; j < point.size(); ++j) {
        const Doubles step = four_from(across_(j, first)) - point[j];
        sum += step * step;
      }
      four_from(gaps_[first]) = sum;
    }
  }

  [[gnu::always_inline]] void count_in(std::size_t point, int cluster, double sign) {
    sizes_[cluster] += sign;
    add_multiple(points_.row(point), sign, sums_.row(cluster));
  }

  const Matrix& points_;
  KMeans model_;
  Matrix sums_;
  std::vector<double> sizes_;
  double drift_ = 0;                ///< the sum of each round's two longest moves
  std::vector<double> safe_until_;  ///< by point: the drift before which it cannot change hands
  std::vector<std::size_t> due_;
  Matrix across_;  ///< the centres, a row for each feature
  std::vector<double> gaps_;
};

}  // namespace

KMeans refine_k_means(const Matrix& points, Matrix centres, const KMeansSettings& settings) {
  Lloyd lloyd(points, std::move(centres));
  for (int round = 0; lloyd.assign() && round < settings.max_iterations; ++round) lloyd.move_centres();
  return lloyd.finish();
}

KMeans k_means(const Matrix& points, std::size_t count, const KMeansSettings& settings) {
  KMeans best;
  if (points.rows() == 0 || count == 0) return best;
  for (int start = 0; start < std::max(settings.starts, 1); ++start) {
    const Random random(settings.seed, "k-means", start);
    KMeans model = refine_k_means(points, spread_centres(points, count, random), settings);
    if (start == 0 || model.inertia < best.inertia) best = std::move(model);
  }
  return best;
}

}  // namespace fareflow
