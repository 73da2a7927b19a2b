#include "learn/logit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <Eigen/Cholesky>

namespace fareflow {
namespace {

constexpr int kMaxSteps = 60;
/// The fit ends when a full step promises less than this gain in log likelihood.
constexpr double kTolerance = 1e-4;
/// Less likely alternatives are left out of the curvature: it sets the path to the optimum, not the optimum.
constexpr double kNegligibleChance = 1e-3;

/// The negative log posterior around some weights.
struct Loss {
  double value = 0;
  Eigen::VectorXd slope;
  Eigen::MatrixXd curvature;  ///< lower triangle
};

Loss loss_at(const Choices& choices, const Eigen::VectorXd& weights, const Eigen::VectorXd& prior,
             double precision) {
  const Eigen::Index size = weights.size();
  const auto features = [&](std::size_t row) {
    return Eigen::Map<const Eigen::VectorXd>(choices.features.row(row).data(), size);
  };
  Loss loss{precision / 2 * (weights - prior).squaredNorm(), precision * (weights - prior),
            precision * Eigen::MatrixXd::Identity(size, size)};
  std::vector<double> chances;
  Eigen::VectorXd mean(size);
  Eigen::VectorXd centred(size);
  std::size_t first = 0;
  for (const std::size_t end : choices.ends) {
    chances.clear();
    double times = 0;
    for (std::size_t row = first; row < end; ++row) {
      chances.push_back(features(row).dot(weights));
      if (choices.chosen[row] == 0) continue;
      times += choices.chosen[row];
      loss.value -= choices.chosen[row] * chances.back();
      loss.slope -= choices.chosen[row] * features(row);
    }
    loss.value += times * softmax(chances);
    mean.setZero();
    for (std::size_t row = first; row < end; ++row) mean += chances[row - first] * features(row);
    loss.slope += times * mean;
    for (std::size_t row = first; row < end; ++row) {
      if (chances[row - first] < kNegligibleChance) continue;
      centred = features(row) - mean;
      for (Eigen::Index i = 0; i < size; ++i) {
        loss.curvature.col(i).tail(size - i) +=
            times * chances[row - first] * centred[i] * centred.tail(size - i);
      }
    }
    first = end;
  }
  return loss;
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
  return refine_logit(choices, prior, precision, prior, kMaxSteps);
}

std::vector<double> refine_logit(const Choices& choices, std::span<const double> prior, double precision,
                                 std::span<const double> start, int steps) {
  const Eigen::VectorXd centre = Eigen::Map<const Eigen::VectorXd>(prior.data(), std::ssize(prior));
  Eigen::VectorXd weights = Eigen::Map<const Eigen::VectorXd>(start.data(), std::ssize(start));
  Loss loss = loss_at(choices, weights, centre, precision);
  // Newton's method, with the step halved whenever it overshoots.
  double length = 1;
  for (int i = 0; i < steps; ++i) {
    const Eigen::VectorXd step = loss.curvature.llt().solve(loss.slope);
    if (step.dot(loss.slope) / 2 < kTolerance) break;
    const Eigen::VectorXd trial = weights - length * step;
    if (Loss there = loss_at(choices, trial, centre, precision); there.value < loss.value) {
      weights = trial;
      loss = std::move(there);
      length = std::min(1.0, 2 * length);
    } else {
      length /= 2;
    }
  }
  return {weights.begin(), weights.end()};
}

}  // namespace fareflow
