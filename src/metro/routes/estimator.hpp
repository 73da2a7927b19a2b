#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "metro/routes/tap_shares.hpp"
#include "metro/routes/training.hpp"

namespace fareflow::metro {

struct RouteChoiceSettings {
  double per_minute = 0.3;     ///< of cost, in the textbook logit
  double survey_weight = 0.5;  ///< of a surveyed pair's own shares; the model has the rest
  RouteTrainingSettings training;
  TapSettings taps;
};

/// What a pair's shares rest on most.
enum class ShareSource : std::uint8_t { model, survey, taps, only_route };
inline constexpr std::array<std::string_view, 4> kShareSourceNames{"model", "survey", "taps", "only_route"};

/// The answer for some pairs.
struct RouteShares {
  struct Evidence {
    ShareSource source = ShareSource::model;
    std::int64_t timed_trips = 0;
    std::optional<bool> told_apart;  ///< empty without timed trips
  };

  RouteSets sets;
  std::vector<double> shares;           ///< by route; 0 for a candidate that is not plausible
  std::vector<double> standard_errors;  ///< by route; NaN where no journey times give one
  std::vector<Evidence> evidence;       ///< by pair
};

/// Route shares from whatever there is. A survey trains the model; without one, journey times do; without
/// those it is the textbook logit. A pair's own survey and journey times then refine the model's shares,
/// unless the settings name a method.
class ShareEstimator {
 public:
  /// The graph must outlive it. `survey` is in order of origin and destination.
  ShareEstimator(RouteContext context, RouteExamples survey, std::vector<TimedTrip> trips,
                 const RouteChoiceSettings& settings, const ShareOut<Learner>& share_out);
  /// By a model alone, as for a network that nobody has ridden yet.
  ShareEstimator(RouteContext context, RouteModel model, const RouteChoiceSettings& settings);
  ShareEstimator(const ShareEstimator&) = delete;
  ShareEstimator& operator=(const ShareEstimator&) = delete;

  /// To every station that can be reached.
  RouteShares from(Station origin);

  const TrainedRoutes& trained() const { return trained_; }
  /// `model` if nothing was there to train on.
  ShareSource trained_on() const { return trained_on_; }

 private:
  std::vector<double> predict(const RouteSets& sets) const;
  void train_on_taps(const ShareOut<Learner>& share_out);
  void apply_survey(RouteShares& result) const;
  void apply_taps(RouteShares& result);

  RouteContext context_;
  RouteChoiceSettings settings_;
  RouteSetBuilder builder_;
  RouteExamples survey_;
  std::vector<TimedTrip> trips_;
  TrainedRoutes trained_;
  ShareSource trained_on_ = ShareSource::model;
  std::optional<TapShares> taps_;  ///< empty if there were too few timed trips
};

}  // namespace fareflow::metro
