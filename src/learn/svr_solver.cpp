#include "learn/svr_solver.hpp"

#include <algorithm>
#include <limits>

#include "core/processor.hpp"
#include "learn/lanes.hpp"

namespace fareflow {
namespace {

/// Each step raises one sample's weight and lowers another's by as much. The loss has a kink where a weight
/// is 0, so a weight's slope is its error plus or minus epsilon, by its side of 0 and the way that it moves.
class SvrSolver {
 public:
  SvrSolver(std::span<const float> kernels, std::span<const double> targets, const SvrSettings& settings)
      : kernels_(kernels),
        settings_(settings),
        weights_(targets.size()),
        errors_(round_up(targets.size(), kKernelBlock)),
        rising_(errors_.size(), kBarred),
        falling_(errors_.size(), -kBarred),
        scores_(errors_.size()) {
    for (std::size_t i = 0; i < targets.size(); ++i) {
      errors_[i] = -targets[i];
      set_weight(i, 0);
    }
  }

  FAREFLOW_ALSO_AVX2 SvrSolution solve() {
    constexpr std::size_t kMostSteps = 10'000'000;
    std::size_t up = 0, down = 0;
    double step = 0;
    for (std::size_t steps = 0;; ++steps) {
      up = shift_errors(up, down, step);
      const double least = errors_[up] + rising_[up];
      double most = 0;
      down = best_partner(up, least, most);
      if (!(most - least >= settings_.tolerance) || steps == kMostSteps)
        return {weights_, intercept(least, most)};
      const double ceiling = weights_[up] < 0 ? 0 : settings_.cost,
                   floor = weights_[down] > 0 ? 0 : -settings_.cost;
      const double room_up = ceiling - weights_[up], room_down = weights_[down] - floor;
      const double curvature = std::max(2 - 2.0 * row(up)[down], kLeastCurvature);
      step = std::min({(errors_[down] + falling_[down] - least) / curvature, room_up, room_down});
      set_weight(up, step == room_up ? ceiling : weights_[up] + step);
      set_weight(down, step == room_down ? floor : weights_[down] - step);
    }
  }

 private:
  static constexpr double kBarred = std::numeric_limits<double>::infinity();
  static constexpr double kLeastCurvature = 1e-12;

  const float* row(std::size_t sample) const { return &kernels_[sample * errors_.size()]; }

  void set_weight(std::size_t sample, double weight) {
    const double epsilon = settings_.epsilon;
    weights_[sample] = weight;
    rising_[sample] = weight >= settings_.cost ? kBarred : weight < 0 ? -epsilon : epsilon;
    falling_[sample] = weight <= -settings_.cost ? -kBarred : weight > 0 ? epsilon : -epsilon;
  }

  /// The first sample with the highest score. `score(i)` sets those of four samples.
  [[gnu::always_inline]] std::size_t highest(const auto& score) {
    double best = -kBarred;
    std::size_t best_block = 0;
    for (std::size_t block = 0; block < scores_.size(); block += kKernelBlock) {
      Doubles most = Doubles{} - kBarred;
#pragma GCC unroll 8
      for (std::size_t i = block; i < block + kKernelBlock; i += 4) {
        Doubles scores;
        score(i, scores);
        four_from(scores_[i]) = scores;
        most = scores > most ? scores : most;
      }
      const double top = std::max(std::max(most[0], most[1]), std::max(most[2], most[3]));
      best_block = top > best ? block : best_block;
      best = std::max(top, best);
    }
    const auto block = std::span(scores_).subspan(best_block, kKernelBlock);
    return std::min(best_block + (std::ranges::find(block, best) - block.begin()), weights_.size() - 1);
  }

  /// Follows a step, and gives the sample whose weight it pays most to raise.
  [[gnu::always_inline]] std::size_t shift_errors(std::size_t up, std::size_t down, double step) {
    const float *const a = row(up), *const b = row(down);
    double *const errors = errors_.data(), *const rising = rising_.data();
    return highest([=](std::size_t i, Doubles& scores) __attribute__((always_inline)) {
      four_from(errors[i]) +=
          step * (Doubles{a[i], a[i + 1], a[i + 2], a[i + 3]} - Doubles{b[i], b[i + 1], b[i + 2], b[i + 3]});
      scores = -(four_from(errors[i]) + four_from(rising[i]));
    });
  }

  /// The sample with which a step gains most. It sets the highest slope of any weight that can fall.
  [[gnu::always_inline]] std::size_t best_partner(std::size_t up, double least, double& most) {
    const float* const kernels = row(up);
    const double *const errors = errors_.data(), *const falling = falling_.data();
    Doubles steepest = Doubles{} - kBarred;
    const std::size_t partner = highest([&](std::size_t i, Doubles& scores) __attribute__((always_inline)) {
      const Doubles slope = four_from(errors[i]) + four_from(falling[i]), gap = slope - least;
      const Doubles gain = gap > 0 ? gap : Doubles{};
      steepest = slope > steepest ? slope : steepest;
      scores = gain * gain /
               (1 + kLeastCurvature - Doubles{kernels[i], kernels[i + 1], kernels[i + 2], kernels[i + 3]});
    });
    most = std::max(std::max(steepest[0], steepest[1]), std::max(steepest[2], steepest[3]));
    return partner;
  }

  /// What levels the slopes of the weights that are free to move both ways, or else lies between the others'.
  double intercept(double least, double most) const {
    double sum = 0, count = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      if (weights_[i] == 0 || std::abs(weights_[i]) >= settings_.cost) continue;
      sum += errors_[i] + rising_[i];
      ++count;
    }
    return count > 0 ? -sum / count : -(least + most) / 2;
  }

  std::span<const float> kernels_;
  SvrSettings settings_;
  std::vector<double> weights_;
  std::vector<double> errors_;   ///< without the intercept
  std::vector<double> rising_;   ///< what a weight's slope has beyond its error, as it rises
  std::vector<double> falling_;  ///< and as it falls
  std::vector<double> scores_;
};

}  // namespace

SvrSolution solve_svr(std::span<const float> kernels, std::span<const double> targets,
                      const SvrSettings& settings) {
  return SvrSolver(kernels, targets, settings).solve();
}

}  // namespace fareflow
