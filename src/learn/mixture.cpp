#include "learn/mixture.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "learn/statistics.hpp"

namespace fareflow {
namespace {

double normal_density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }

}  // namespace

ResidualDensity::ResidualDensity() : density_(bin_of(kHighest) + 1), counts_(density_.size()) { update(); }

void ResidualDensity::update() {
  constexpr double kNormalWeight = 200;  // observations that the normal density is worth
  const double observed = sum(counts_);
  const double bandwidth = std::max(std::pow(observed + 1, -0.2), 1 / kBinsPerUnit);  // Silverman's rule
  const int reach = static_cast<int>(4 * bandwidth * kBinsPerUnit), bins = static_cast<int>(counts_.size());
  for (int bin = 0; bin < bins; ++bin) {
    double weight = kNormalWeight * normal_density(kLowest + (bin + 0.5) / kBinsPerUnit);
    for (int near = std::max(bin - reach, 0); near <= std::min(bin + reach, bins - 1); ++near) {
      if (counts_[near] > 0)
        weight += counts_[near] * normal_density((near - bin) / kBinsPerUnit / bandwidth) / bandwidth;
    }
    density_[bin] = weight / (observed + kNormalWeight);
  }
  std::ranges::fill(counts_, 0);
}

void HabitMixture::multiply_likelihood(double factor) {
  constexpr double kSafe = 1e100;
  likelihood_ *= factor;
  if (likelihood_ < 1 / kSafe || likelihood_ > kSafe)
    log_likelihood += std::log(std::exchange(likelihood_, 1));
}

/// One observation is one draw, whatever the habit.
void HabitMixture::assign_alone(const MixtureSample& sample, std::size_t observation,
                                std::span<double> favourite) {
  const std::size_t first = sample.place(observation, 0);
  const auto chances = std::span(responsibilities).subspan(first, joint_.size());
  std::size_t i = 0;
  for (const double kind_weight : sample.kind_weights) {
    for (const double weight : weights_) {
      chances[i] = kind_weight * weight * sample.likelihoods[first + i];
      ++i;
    }
  }
  multiply_likelihood(scale_to_one(chances));
  for (i = 0; i < chances.size();) {
    for (double& chance : favourite) chance += chances[i++];
  }
  for (std::size_t k = 0; k < favourite.size(); ++k) observations[k] += favourite[k];
}

void HabitMixture::assign_group(const MixtureSample& sample, std::size_t first, std::size_t end,
                                std::span<double> favourite) {
  const std::size_t size = sample.components, kinds = sample.kind_weights.size();
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    for (std::size_t k = 0; k < size; ++k) joint_[kind * size + k] = sample.kind_weights[kind] * weights_[k];
  }
  fresh_.clear();
  for (std::size_t i = first; i < end; ++i) {
    for (std::size_t kind = 0; kind < kinds; ++kind) {
      const double* const likelihoods = &sample.likelihoods[sample.place(i, kind)];
      fresh_.push_back(dot(weights_, {likelihoods, size}));
      for (std::size_t k = 0; k < size; ++k) {
        joint_[kind * size + k] *= habit_ * likelihoods[k] + (1 - habit_) * fresh_.back();
      }
    }
    multiply_likelihood(scale_to_one(joint_));
  }
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    const auto joint = std::span(joint_).subspan(kind * size, size);
    for (std::size_t k = 0; k < size; ++k) favourite[k] += joint[k];
    for (std::size_t i = first; i < end; ++i) {
      const double* const likelihoods = &sample.likelihoods[sample.place(i, kind)];
      double* const chances = &responsibilities[sample.place(i, kind)];
      const double fresh = fresh_[(i - first) * kinds + kind];
      double drawn_afresh = 0;
      for (std::size_t k = 0; k < size; ++k) {
        chances[k] = joint[k] * habit_ * likelihoods[k] / (habit_ * likelihoods[k] + (1 - habit_) * fresh);
        drawn_afresh += joint[k] - chances[k];
      }
      habitual -= drawn_afresh;
      const double scale = drawn_afresh / fresh;
      for (std::size_t k = 0; k < size; ++k) {
        const double drawn = scale * weights_[k] * likelihoods[k];
        draws[k] += drawn;
        observations[k] += chances[k] += drawn;
      }
    }
  }
  habitual += end - first;
  repeated += end - first;
}

void HabitMixture::assign(const MixtureSample& sample, std::span<const double> weights, double habit) {
  const std::size_t size = sample.components;
  habit_ = habit;
  weights_.assign(weights.begin(), weights.end());
  responsibilities.resize(sample.likelihoods.size());
  joint_.resize(sample.kind_weights.size() * size);
  favourites_.assign(sample.group_ends.size() * size, 0);
  observations.assign(size, 0);
  draws.assign(size, 0);
  habitual = repeated = log_likelihood = 0;
  for (std::size_t group = 0, first = 0; group < sample.group_ends.size();
       first = sample.group_ends[group++]) {
    const auto favourite = std::span(favourites_).subspan(group * size, size);
    if (sample.group_ends[group] == first + 1) {
      assign_alone(sample, first, favourite);
    } else {
      assign_group(sample, first, sample.group_ends[group], favourite);
    }
    for (std::size_t k = 0; k < size; ++k) draws[k] += favourite[k];
  }
  log_likelihood += std::log(std::exchange(likelihood_, 1));
}

std::span<const double> HabitMixture::fit(const MixtureSample& sample, std::span<const double> prior,
                                          double strength, double habit) {
  constexpr int kMostRounds = 100;
  constexpr double kSettled = 5e-4;
  fitted_.assign(prior.begin(), prior.end());
  for (int step = 0; step < kMostRounds; ++step) {
    assign(sample, fitted_, habit);
    const double total = sum(draws) + strength;
    double moved = 0;
    for (std::size_t k = 0; k < fitted_.size(); ++k) {
      fitted_[k] = (draws[k] + strength * prior[k]) / total;
      moved = std::max(moved, std::abs(fitted_[k] - weights_[k]));
    }
    if (moved < kSettled) break;
  }
  return fitted_;
}

HabitMixture::StandardErrors HabitMixture::standard_errors(const MixtureSample& sample, std::size_t component,
                                                           double strength) const {
  const std::size_t size = sample.components;
  const double spread = weights_[component] * (1 - weights_[component]);
  if (spread <= 0) return {};
  // The count is uncertain given the weight; it also moves with the weight's log odds, which are uncertain
  // too.
  double given_weight = 0, per_log_odds = 0, unseen_draws = 0;
  std::size_t first = 0;
  for (std::size_t group = 0; group < sample.group_ends.size(); first = sample.group_ends[group++]) {
    const std::size_t count = sample.group_ends[group] - first;
    const double favourite = favourites_[group * size + component], doubt = favourite * (1 - favourite);
    const double followers = count > 1 ? habit_ * count : 1;
    double fresh_doubt = 0;
    for (std::size_t i = first; count > 1 && i < first + count; ++i) {
      double chance = 0;
      for (std::size_t kind = 0; kind < sample.kind_weights.size(); ++kind) {
        chance += responsibilities[sample.place(i, kind) + component];
      }
      fresh_doubt += (1 - habit_) * chance * (1 - chance);
    }
    given_weight += followers * followers * doubt + fresh_doubt;
    per_log_odds += followers * doubt + fresh_doubt;
    unseen_draws += doubt + fresh_doubt;
  }
  const double seen = std::max(0.0, sum(draws) * spread - unseen_draws);
  const double precision = seen + (strength + 1) * spread;
  return {spread / std::sqrt(precision),
          std::sqrt(given_weight + per_log_odds * per_log_odds / precision) / std::max<double>(first, 1)};
}

}  // namespace fareflow
