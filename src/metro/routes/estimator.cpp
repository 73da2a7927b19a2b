#include "metro/routes/estimator.hpp"

#include <algorithm>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "metro/routes/inputs.hpp"

namespace fareflow::metro {

ShareEstimator::ShareEstimator(RouteContext context, RouteModel model, const RouteChoiceSettings& settings)
    : context_(std::move(context)), settings_(settings), builder_(context_), trained_{std::move(model)} {}

ShareEstimator::ShareEstimator(RouteContext context, RouteExamples survey, std::vector<TimedTrip> trips,
                               const RouteChoiceSettings& settings, const ShareOut<Learner>& share_out)
    : ShareEstimator(std::move(context), RouteModel{}, settings) {
  survey_ = std::move(survey);
  trips_ = std::move(trips);
  // As their own order, but by one comparison without a branch.
  boost::sort::pdqsort_branchless(trips_.begin(), trips_.end(), [](const TimedTrip& a, const TimedTrip& b) {
    const auto key = [](const TimedTrip& trip) {
      const std::uint64_t ends = index(trip.origin) << 32 | index(trip.destination);
      return static_cast<unsigned __int128>(ends) << 64 | std::uint64_t{trip.rider} << 32 |
             std::uint32_t{trip.seconds} << 16 | trip.hour;
    };
    return key(a) < key(b);
  });
  RouteModel start;
  start.logit = start.textbook = textbook_weights(context_.memberships.columns(), settings.per_minute);
  taps_.emplace(context_, trips_, start.textbook, settings.taps);
  if (taps_->usable()) {
    start.logit = taps_->logit();
    start.method = RouteMethod::logit;
  } else {
    taps_.reset();
  }

  // A small survey thus corrects what the taps have shown, and a large one overrules it.
  trained_ = train_route_models(survey_, context_.memberships, start, settings.training, share_out);
  if (std::ranges::any_of(survey_.sets.pairs, [](const Pair& pair) { return pair.size > 1; })) {
    trained_on_ = ShareSource::survey;
  } else if (taps_) {
    train_on_taps(share_out);
  }
  if (taps_) taps_->calibrate(predict(taps_->busy_pairs()));
}

void ShareEstimator::train_on_taps(const ShareOut<Learner>& share_out) {
  trained_on_ = ShareSource::taps;
  RouteTrainingSettings training = settings_.training;
  training.refit_logit = false;  // it has learnt from all the busy pairs, not only from the clear ones
  const RouteSets& busy = taps_->busy_pairs();
  const RouteExamples clear =
      taps_->examples(trained_.model.predict(busy, context_.memberships, RouteMethod::logit));
  trained_ = train_route_models(clear, context_.memberships, trained_.model, training, share_out);
}

std::vector<double> ShareEstimator::predict(const RouteSets& sets) const {
  return trained_.model.predict(sets, context_.memberships, trained_.model.method);
}

void ShareEstimator::apply_survey(RouteShares& result) const {
  const auto ends = [](const Pair& pair) { return std::pair(pair.origin, pair.destination); };
  for (std::size_t i = 0; i < result.sets.pairs.size() && settings_.survey_weight > 0; ++i) {
    const Pair& pair = result.sets.pairs[i];
    for (const Pair& surveyed : std::ranges::equal_range(survey_.sets.pairs, ends(pair), {}, ends)) {
      const auto shares = pair.of(result.shares);
      for (std::size_t k = 0; k < pair.size; ++k) {
        shares[k] += settings_.survey_weight * (survey_.shares[surveyed.first + k] - shares[k]);
      }
      result.evidence[i].source = ShareSource::survey;
    }
  }
}

void ShareEstimator::apply_taps(RouteShares& result) {
  RouteSets ridden;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < result.sets.pairs.size(); ++i) {
    const Pair& pair = result.sets.pairs[i];
    result.evidence[i].timed_trips = std::ssize(taps_->trips_of(pair));
    if (pair.size == 1 || result.evidence[i].timed_trips == 0) continue;
    ridden.copy_pair(result.sets, pair);
    places.push_back(i);
  }
  const RouteTimes times = taps_->times_of(ridden);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Pair& pair = result.sets.pairs[places[i]];
    const TapEstimate& estimate = taps_->estimate(times, ridden.pairs[i], pair.of(result.shares));
    std::ranges::copy(estimate.shares, pair.of(result.shares).begin());
    std::ranges::copy(estimate.standard_errors, pair.of(result.standard_errors).begin());
    result.evidence[places[i]].told_apart = estimate.told_apart;
    if (estimate.measured) result.evidence[places[i]].source = ShareSource::taps;
  }
}

RouteShares ShareEstimator::from(Station origin) {
  RouteShares result{builder_.from(origin)};
  result.shares = predict(result.sets);
  result.standard_errors.assign(result.shares.size(), kNoNumber);
  result.evidence.resize(result.sets.pairs.size());
  if (!settings_.training.method) {
    apply_survey(result);
    if (taps_) apply_taps(result);
  }
  for (std::size_t i = 0; i < result.sets.pairs.size(); ++i) {
    const Pair& pair = result.sets.pairs[i];
    keep_plausible(pair.of(result.shares), settings_.training.limits);
    if (pair.size == 1) result.evidence[i].source = ShareSource::only_route;
  }
  return result;
}

}  // namespace fareflow::metro
