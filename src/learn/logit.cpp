#include "learn/logit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <Eigen/Cholesky>

#include "core/processor.hpp"
#include "learn/lanes.hpp"

namespace fareflow {
namespace {

constexpr int kMaxSteps = 60;
/// The fit ends when a full step promises less than this gain in log likelihood.
constexpr double kTolerance = 1e-4;
/// The curvature is found anew after a long step, and after a middling one unless it has served well.
constexpr double kLargePromise = 300, kSmallPromise = 0.1, kGoodProgress = 10;
/// Less likely alternatives are left out of the curvature: it sets the path to the optimum, not the optimum.
constexpr double kNegligibleChance = 1e-3;

/// Many sets are first fitted by one in this many, which leaves all of them a step or two.
constexpr std::size_t kThinning = 8;
constexpr std::size_t kManySets = 4096;

/// The negative log posterior around some weights.
struct Loss {
  double value = 0;
  Eigen::VectorXd slope;
  Eigen::MatrixXd curvature;
};

[[gnu::always_inline]] inline double utility_of(std::span<const double> features, const double* weights) {
  Doubles sums{};
  std::size_t j = 0;
  for (; j + 4 <= features.size(); j += 4) sums += four_from(features[j]) * four_from(weights[j]);
  double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; j < features.size(); ++j) sum += features[j] * weights[j];
  return sum;
}

/// Moves a running mean by this share of the way to `values`, and leaves `scale` times that way in `way`.
[[gnu::always_inline]] inline void move_mean(std::span<const double> values, double share,
                                             std::span<double> mean, double scale, std::span<double> way) {
  std::size_t j = 0;
  for (; j + 4 <= mean.size(); j += 4) {
    const Doubles step = four_from(values[j]) - four_from(mean[j]);
    four_from(way[j]) = scale * step;
    four_from(mean[j]) += share * step;
  }
  for (; j < mean.size(); ++j) {
    way[j] = scale * (values[j] - mean[j]);
    mean[j] += share * (values[j] - mean[j]);
  }
}

/// The curvature takes most of the time, and without `curved` it is the prior's alone. One set in `stride`
/// counts.
FAREFLOW_ALSO_AVX2 Loss loss_at(const Choices& choices, std::size_t stride, const Eigen::VectorXd& weights,
                                const Eigen::VectorXd& prior, double precision, bool curved) {
  const Eigen::Index size = weights.size();
  Loss loss{precision / 2 * (weights - prior).squaredNorm(), precision * (weights - prior)};
  OuterProducts curvature(size);
  std::vector<double> chances, mean(size);
  for (std::size_t set = 0; set < choices.ends.size(); set += stride) {
    const std::size_t first = set == 0 ? 0 : choices.ends[set - 1], end = choices.ends[set];
    chances.resize(end - first);
    double times = 0;
    for (std::size_t row = first; row < end; ++row) {
      chances[row - first] = utility_of(choices.features.row(row), weights.data());
      times += choices.chosen[row];
      loss.value -= choices.chosen[row] * chances[row - first];
    }
    loss.value += times * softmax(chances);
    // The features' covariance by West's running mean, which takes one outer product less than there are
    // rows.
    double so_far = 0;
    for (std::size_t row = first; row < end; ++row) {
      const std::span<const double> features = choices.features.row(row);
      const double chance = chances[row - first];
      add_multiple(features, times * chance - choices.chosen[row], std::span(loss.slope.data(), size));
      if (!curved || chance < kNegligibleChance) continue;
      if (so_far == 0) {
        std::ranges::copy(features, mean.begin());
      } else {
        const double share = chance / (so_far + chance);
        move_mean(features, share, mean, std::sqrt(times * so_far * share), curvature.next_row());
      }
      so_far += chance;
    }
  }
  loss.curvature = Eigen::Map<const Eigen::MatrixXd>(curvature.sum().values().data(), size, size);
  loss.curvature.diagonal().array() += precision;
  return loss;
}

std::vector<double> descend(const Choices& choices, std::size_t stride, std::span<const double> prior,
                            double precision, std::span<const double> start, int steps) {
  const Eigen::VectorXd centre = Eigen::Map<const Eigen::VectorXd>(prior.data(), std::ssize(prior));
  Eigen::VectorXd weights = Eigen::Map<const Eigen::VectorXd>(start.data(), std::ssize(start));
  Loss loss = loss_at(choices, stride, weights, centre, precision, true);
  // Newton's method, with the step halved whenever it overshoots.
  double length = 1, last_promise = HUGE_VAL;
  for (int i = 0; i < steps; ++i) {
    const Eigen::VectorXd step = loss.curvature.llt().solve(loss.slope);
    const double promise = step.dot(loss.slope) / 2;
    if (promise < kTolerance) break;
    const bool slow = kGoodProgress * promise > std::exchange(last_promise, promise);
    const bool curved = promise > (slow ? kSmallPromise : kLargePromise) && i + 1 < steps;
    const Eigen::VectorXd trial = weights - length * step;
    if (Loss there = loss_at(choices, stride, trial, centre, precision, curved); there.value < loss.value) {
      if (!curved) there.curvature = std::move(loss.curvature);
      weights = trial;
      loss = std::move(there);
      length = std::min(1.0, 2 * length);
    } else {
      length /= 2;
    }
  }
  return {weights.begin(), weights.end()};
}

}  // namespace

double softmax(std::span<double> utilities) {
  const double top = std::ranges::max(utilities);
  for (double& utility : utilities) utility = std::exp(utility - top);
  const double sum = std::accumulate(utilities.begin(), utilities.end(), 0.0);
  for (double& utility : utilities) utility /= sum;
  return top + std::log(sum);
}

std::vector<double> fit_logit(const Choices& choices, std::span<const double> prior, double precision) {
  std::vector<double> start(prior.begin(), prior.end());
  if (choices.ends.size() >= kManySets)
    start = descend(choices, kThinning, prior, precision, start, kMaxSteps);
  return descend(choices, 1, prior, precision, start, kMaxSteps);
}

std::vector<double> refine_logit(const Choices& choices, std::span<const double> prior, double precision,
                                 std::span<const double> start, int steps) {
  return descend(choices, 1, prior, precision, start, steps);
}

}  // namespace fareflow
