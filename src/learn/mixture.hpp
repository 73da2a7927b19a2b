#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace fareflow {

/// The density of standardised residuals, as a smoothed histogram, so that it takes any skew and tail.
class ResidualDensity {
 public:
  /// Starts as a normal density.
  ResidualDensity();

  /// 0 far out in the tails.
  double operator()(double z) const { return in_range(z) ? density_[bin_of(z)] : 0; }
  void observe(double z, double weight) {
    if (in_range(z)) counts_[bin_of(z)] += weight;
  }
  /// Takes the shape of what was observed since the last call.
  void update();

 private:
  static constexpr double kLowest = -8, kHighest = 12, kBinsPerUnit = 20;
  static bool in_range(double z) { return z > kLowest && z < kHighest; }
  static std::size_t bin_of(double z) { return static_cast<int>((z - kLowest) * kBinsPerUnit); }

  std::vector<double> density_, counts_;
};

/// Observations that each come from one of a few components, in groups that may be of several hidden kinds.
struct MixtureSample {
  std::size_t components = 0;
  std::vector<double> kind_weights{1};  ///< they sum to 1
  std::vector<double> likelihoods;      ///< above 0; by observation, then kind, then component
  std::vector<std::size_t> group_ends;  ///< one past the last observation of each group

  std::size_t place(std::size_t observation, std::size_t kind) const {
    return (observation * kind_weights.size() + kind) * components;
  }
};

/// A mixture whose observations come in groups with a habit. Each group draws a kind and a favourite
/// component. Each of its observations comes from the favourite with the chance `habit`, and else from a draw
/// of its own. Many observations of one group thus say more about that group, and less about the weights.
class HabitMixture {
 public:
  /// The expectation step, which sets everything below. Weights are above 0, and `habit` is below 1.
  void assign(const MixtureSample& sample, std::span<const double> weights, double habit);
  /// The most probable weights by EM, under a Dirichlet prior that is worth `strength` draws.
  std::span<const double> fit(const MixtureSample& sample, std::span<const double> prior, double strength,
                              double habit);
  struct StandardErrors {
    double of_weight;
    double of_observed_share;  ///< of these very observations
  };
  /// For `component` in the sample last fitted, by Laplace's approximation.
  StandardErrors standard_errors(const MixtureSample& sample, std::size_t component, double strength) const;

  std::vector<double> responsibilities;  ///< of kind and component together, laid out as the likelihoods
  std::vector<double> observations;      ///< expected, by component
  std::vector<double> draws;             ///< expected, by component
  double habitual = 0;                   ///< expected observations that followed a habit,
  double repeated = 0;                   ///< of this many in groups of two or more
  double log_likelihood = 0;

 private:
  void multiply_likelihood(double factor);
  void assign_alone(const MixtureSample& sample, std::size_t observation, std::span<double> favourite);
  void assign_group(const MixtureSample& sample, std::size_t first, std::size_t end,
                    std::span<double> favourite);

  double habit_ = 0;
  std::vector<double> weights_, fitted_;
  std::vector<double> favourites_;  ///< for each group, one chance per component
  std::vector<double> joint_;       ///< of the current group: the chance of each kind and favourite
  std::vector<double> fresh_;  ///< of the current group: the likelihood of a draw, by observation and kind
  double likelihood_ = 1;      ///< the factors that are not yet in log_likelihood
};

}  // namespace fareflow
