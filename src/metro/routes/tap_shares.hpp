#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metro/routes/time_model.hpp"

namespace fareflow::metro {

struct TapSettings {
  int min_trips = 200;   ///< in all; with fewer, journey times are not used
  int fit_pairs = 5000;  ///< the busiest, from which the times and the logit are learnt
  int fit_trips_per_pair = 120;
  int rounds = 10;
  double logit_precision = 4;  ///< of the prior around the starting weights
  int measured_trips = 50;     ///< a pair with this many gets the shares that its own trips show
  double min_separation = 1;   ///< in deviations of the journey time, for routes to count as told apart
  double sampled_share = 1;    ///< of all riders, that the trips are of
  double rival_share = 0.1;    ///< smaller routes need not be told apart
};

/// What gate-to-gate times say of one pair's routes.
struct TapEstimate {
  std::vector<double> shares;
  std::vector<double> standard_errors;
  bool measured = false;    ///< the shares are what the trips did, not what future trips would
  bool told_apart = false;  ///< else the shares lean on the model
};

/// Each pair's journey times are a mixture with a component for each route, in which a card tends to repeat
/// its route. EM learns the times and a logit from all busy pairs together; a pair's own shares are then
/// shrunk towards a model's.
class TapShares {
 public:
  /// `trips` is sorted, and must outlive this. `start` gives the logit's first weights.
  TapShares(const RouteContext& context, std::span<const TimedTrip> trips, std::vector<double> start,
            const TapSettings& settings);

  /// Whether there were enough trips on the network to learn from.
  bool usable() const { return !busy_.pairs.empty(); }
  const std::vector<double>& logit() const { return logit_; }
  /// The pairs that it learnt from.
  const RouteSets& busy_pairs() const { return busy_; }

  /// Sets how many choices a model's shares are worth, to what best predicts half of each pair's cards from
  /// the other half. `shares` is a model's, for busy_pairs().
  void calibrate(std::span<const double> shares);
  /// The busy pairs that are measured and told apart, to train other models on.
  RouteExamples examples(std::span<const double> shares);

  std::span<const TimedTrip> trips_of(const Pair& pair) const;
  RouteTimes times_of(const RouteSets& sets) const { return times_.times_of(sets); }
  /// `prior` has a model's share for each of the pair's routes. The result is valid until the next call.
  const TapEstimate& estimate(const RouteTimes& times, const Pair& pair, std::span<const double> prior);

 private:
  void learn(const Matrix& memberships);
  std::span<const double> floored(std::span<const double> shares);

  std::span<const TimedTrip> trips_;
  TapSettings settings_;
  RouteSets busy_;
  TimeModel times_;
  std::vector<double> logit_;
  double habit_ = 0.5;
  double prior_strength_ = 30;

  MixtureSample sample_;
  HabitMixture mixture_;
  std::vector<double> prior_;
  TapEstimate estimate_;
};

}  // namespace fareflow::metro
