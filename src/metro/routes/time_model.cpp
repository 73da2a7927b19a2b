#include "metro/routes/time_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fareflow::metro {
namespace {

// Prior deviations. The first are of the corrections to every route: seconds in the stations, seconds for
// each change, and shares of the ride, the walks and the waits. Those of the blocks are only where learning
// starts.
constexpr std::array kCommonDeviations{600.0, 60.0, 0.3, 0.5, 0.5};
constexpr std::array kBlockDeviations{40.0, 40.0, 0.05, 30.0, 40.0};
constexpr double kShareDeviation = 0.3;  ///< of an hour's effect, and of a step in the spread of paces
/// The variance in square seconds: a constant, then per change, per second of riding, per square second of
/// walking, and per square second of mean wait. A wait that is uniform over a headway gives the 1/3.
constexpr std::array kUsualVariances{5000.0, 1000.0, 2.0, 0.05, 1.0 / 3};
constexpr double kLeastDeviationSeconds = 20;
/// Residuals count as at most this many deviations, so that a rider who dawdles moves no mean.
constexpr double kFarthest = 2.5;
/// The likelihood of a trip that fits no route: one in a hundred, spread over an hour.
constexpr double kStrayLikelihood = 0.01 / kHour;
/// Routes with less than this of a trip are left out of the regressions.
constexpr double kNegligibleTrips = 0.05;
constexpr double kNegligibleChance = 1e-3;
constexpr int kSolverSteps = 10;
/// Three paces that stand for a normal spread of riders, with their shares (Gauss-Hermite).
constexpr std::array kPaces{-std::numbers::sqrt3, 0.0, std::numbers::sqrt3};
constexpr std::array kPaceShares{1.0 / 6, 2.0 / 3, 1.0 / 6};
constexpr double kStationWalkSeconds = 180;

double square(double value) { return value * value; }

}  // namespace

TimeModel::TimeModel(const network::MetroGraph& graph, double gate_seconds)
    : graph_(&graph), interchanges_(graph), variances_(kUsualVariances.size()) {
  const std::size_t lines = graph.line_limit();
  const std::array sizes{graph.station_limit(), graph.station_limit(), lines, lines,
                         interchanges_.all().size()};
  for (const double deviation : kCommonDeviations) precisions_.push_back(1 / square(deviation));
  for (std::size_t block = 0; block < kBlocks; ++block) {
    block_starts_[block] = precisions_.size();
    precisions_.insert(precisions_.end(), sizes[block], 1 / square(kBlockDeviations[block]));
  }
  block_starts_.back() = precisions_.size();
  means_.resize(precisions_.size());
  means_.front() = gate_seconds;
}

void TimeModel::add_terms(const RouteFacts& facts, std::span<const network::SectionId> path,
                          RouteTimes& times) const {
  const double run = facts.run_minutes * kMinute, walk = facts.walk_minutes * kMinute;
  const auto add_all = [](SparseRows& rows, std::initializer_list<double> values) {
    std::int32_t column = 0;
    for (const double value : values) rows.terms.push_back({column++, static_cast<float>(value)});
  };
  const auto add = [&](Block block, std::size_t place, double value) {
    times.mean_terms.terms.push_back(
        {static_cast<std::int32_t>(block_starts_[block] + place), static_cast<float>(value)});
  };
  add_all(times.mean_terms, {1, facts.changes, run, walk, facts.wait_minutes * kMinute});
  add(kEntryGate, index(graph_->section(path.front()).from), 1);
  add(kExitGate, index(graph_->section(path.back()).to), 1);
  double squared_waits = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const network::Section& section = graph_->section(path[i]);
    const std::int32_t interchange = i > 0 ? interchanges_.between(path[i - 1], path[i]) : -1;
    if (interchange >= 0) add(kInterchange, interchange, 1);
    if (i == 0 || interchange >= 0) {
      squared_waits += square(section.headway_seconds / 2);
      add(kLineWait, index(section.line), 1);
      add(kLineSpeed, index(section.line), 0);
    }
    times.mean_terms.terms.back().value += static_cast<float>(section.run_seconds);
  }
  add_all(times.variance_terms, {1, facts.changes, run, square(walk), squared_waits});
  times.mean_terms.end_row();
  times.variance_terms.end_row();
}

void TimeModel::evaluate(RouteTimes& times) const {
  times.mean_seconds.clear();
  times.deviation_seconds.clear();
  for (std::size_t route = 0; route < times.planned_seconds.size(); ++route) {
    const auto terms = times.variance_terms.row(route);
    const double variance = dot(terms, kUsualVariances) + dot(terms, variances_);
    times.mean_seconds.push_back(times.planned_seconds[route] + dot(times.mean_terms.row(route), means_));
    times.deviation_seconds.push_back(std::sqrt(std::max(variance, square(kLeastDeviationSeconds))));
  }
}

RouteTimes TimeModel::times_of(const RouteSets& sets) const {
  RouteTimes times;
  for (std::size_t route = 0; route < sets.facts.size(); ++route) {
    add_terms(sets.facts[route], sets.path(route), times);
    times.planned_seconds.push_back(sets.facts[route].minutes() * kMinute);
    times.wait_seconds.push_back(sets.facts[route].wait_minutes * kMinute);
    times.walk_seconds.push_back(sets.facts[route].walk_minutes * kMinute + kStationWalkSeconds);
  }
  evaluate(times);
  return times;
}

void TimeModel::fill_sample(const RouteTimes& times, const Pair& pair, std::span<const TimedTrip> trips,
                            MixtureSample& sample) const {
  sample.components = pair.size;
  sample.kind_weights.assign(kPaceShares.begin(), kPaceShares.end());
  sample.likelihoods.resize(sample.place(trips.size(), 0));
  for (std::size_t k = 0; k < pair.size; ++k) {
    const double scale = 1 / times.deviation_seconds[pair.first + k];
    const double per_pace = pace_spread_ * times.walk_seconds[pair.first + k] * scale;
    for (std::size_t i = 0; i < trips.size(); ++i) {
      const double z = residual(times, pair.first + k, trips[i]) * scale;
      for (std::size_t pace = 0; pace < kPaces.size(); ++pace) {
        sample.likelihoods[sample.place(i, pace) + k] =
            density_(z - kPaces[pace] * per_pace) * scale + kStrayLikelihood;
      }
    }
  }
  sample.group_ends.clear();
  for (std::size_t end = 1; end <= trips.size(); ++end) {
    if (end == trips.size() || trips[end].rider == 0 || trips[end].rider != trips[end - 1].rider) {
      sample.group_ends.push_back(end);
    }
  }
}

void TimeModel::observe(const RouteTimes& times, const Pair& pair, std::span<const TimedTrip> trips,
                        std::span<const double> responsibilities) {
  by_route_.resize(times.mean_seconds.size());
  for (std::size_t k = 0; k < pair.size; ++k) {
    const std::size_t route = pair.first + k;
    const double scale = 1 / times.deviation_seconds[route], wait = times.wait_seconds[route] * scale;
    const double walk = times.walk_seconds[route] * scale;
    for (std::size_t i = 0; i < trips.size(); ++i) {
      for (std::size_t pace = 0; pace < kPaces.size(); ++pace) {
        const double chance = responsibilities[(i * kPaces.size() + pace) * pair.size + k];
        if (chance < kNegligibleChance) continue;
        const double z = residual(times, route, trips[i]) * scale - kPaces[pace] * pace_spread_ * walk;
        const double bounded = std::clamp(z, -kFarthest, kFarthest);
        density_.observe(z, chance);
        by_route_[route].add(chance, 1, bounded);
        by_hour_[trips[i].hour].add(chance, wait, bounded);
        by_pace_.add(chance, kPaces[pace] * walk, bounded);
      }
    }
  }
}

void TimeModel::update_means(const RouteTimes& times) {
  std::vector<double> targets(by_route_.size()), weights(by_route_.size());
  for (std::size_t route = 0; route < by_route_.size(); ++route) {
    const Sums& sums = by_route_[route];
    if (sums.weight < kNegligibleTrips) continue;
    const double deviation = times.deviation_seconds[route];
    targets[route] =
        times.mean_seconds[route] - times.planned_seconds[route] + deviation * sums.residuals / sums.weight;
    weights[route] = sums.weight / square(deviation);
  }
  const std::vector<double> doubts =
      refine_ridge(times.mean_terms, targets, weights, precisions_, kSolverSteps, means_);

  // Empirical Bayes: each block's prior takes the spread of its coefficients, as far as the data set them.
  for (std::size_t block = 0; block < kBlocks; ++block) {
    double squares = square(kBlockDeviations[block]), determined = 1;
    for (std::int32_t j = block_starts_[block]; j < block_starts_[block + 1]; ++j) {
      squares += square(means_[j]);
      determined += 1 - doubts[j] * precisions_[j];
    }
    std::fill(precisions_.begin() + block_starts_[block], precisions_.begin() + block_starts_[block + 1],
              determined / squares);
  }
}

void TimeModel::update_variances(const RouteTimes& times) {
  std::vector<double> targets(by_route_.size()), weights(by_route_.size()), precisions;
  for (std::size_t route = 0; route < by_route_.size(); ++route) {
    const Sums& sums = by_route_[route];
    if (sums.weight < kNegligibleTrips) continue;
    const double variance = square(times.deviation_seconds[route]);
    targets[route] =
        variance * sums.squares / sums.weight - dot(times.variance_terms.row(route), kUsualVariances);
    weights[route] = sums.weight / (2 * square(variance));
  }
  for (const double usual : kUsualVariances) precisions.push_back(1 / square(usual));
  refine_ridge(times.variance_terms, targets, weights, precisions, kSolverSteps, variances_);
}

void TimeModel::update(RouteTimes& times) {
  by_route_.resize(times.mean_seconds.size());
  update_means(times);
  update_variances(times);
  // What all hours share is already in the means.
  Sums day{.weight = 1};
  for (const Sums& hour : by_hour_) {
    day.weight += hour.weight;
    day.residuals += hour.residuals;
  }
  for (std::size_t hour = 0; hour < TimedTrip::kHours; ++hour) {
    const auto [weight, residuals, squares] = by_hour_[hour];
    hour_effects_[hour] = (residuals + weight * (hour_effects_[hour] - day.residuals / day.weight)) /
                          (weight + 1 / square(kShareDeviation));
  }
  pace_spread_ += by_pace_.residuals / (by_pace_.weight + 1 / square(kShareDeviation));
  density_.update();
  by_pace_ = {};
  by_route_.clear();
  by_hour_ = {};
  evaluate(times);
}

}  // namespace fareflow::metro
