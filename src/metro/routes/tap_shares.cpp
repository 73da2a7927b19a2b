#include "metro/routes/tap_shares.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/hash.hpp"
#include "metro/routes/inputs.hpp"
#include "metro/routes/model.hpp"
#include "network/estimates.hpp"

namespace fareflow::metro {
namespace {

std::pair<Station, Station> ends_of(const TimedTrip& trip) { return {trip.origin, trip.destination}; }

std::span<const TimedTrip> trips_between(std::span<const TimedTrip> trips, const Pair& pair) {
  return std::ranges::equal_range(trips, std::pair(pair.origin, pair.destination), {}, ends_of);
}

/// Empty if they have too few trips.
RouteSets busiest_pairs(const RouteContext& context, std::span<const TimedTrip> trips,
                        const TapSettings& settings) {
  std::vector<std::span<const TimedTrip>> pairs;
  while (!trips.empty()) {
    const TimedTrip& trip = trips.front();
    const auto own = trips_between(trips, {trip.origin, trip.destination});
    const bool served = context.graph->serves(trip.origin) && context.graph->serves(trip.destination);
    if (served && trip.origin != trip.destination) pairs.push_back(own);
    trips = trips.subspan(own.size());
  }
  // A hash breaks ties, which the order of stations would settle in favour of the first few origins.
  std::ranges::sort(pairs, std::greater{}, [](auto own) {
    return std::pair(own.size(), mix(index(own[0].origin) << 32 | index(own[0].destination)));
  });
  pairs.resize(std::min<std::size_t>(pairs.size(), settings.fit_pairs));
  std::ranges::sort(pairs, {}, [](auto own) { return own.data(); });

  RouteSets sets;
  RouteSetBuilder builder(context);
  std::ptrdiff_t count = 0;
  for (const auto own : pairs) {
    if (builder.add(own[0].origin, own[0].destination, sets)) count += std::ssize(own);
  }
  return count >= settings.min_trips ? sets : RouteSets{};
}

/// The median of what trips take beyond their cheapest route.
double usual_gate_seconds(const RouteSets& sets, std::span<const TimedTrip> trips) {
  std::vector<double> seconds;
  for (const Pair& pair : sets.pairs) {
    const auto own = trips_between(trips, pair);
    const TimedTrip& any = own[own.size() / 2];
    seconds.push_back(any.seconds - sets.facts[pair.first].minutes() * kMinute);
  }
  return network::median_or(std::move(seconds), 0);
}

}  // namespace

TapShares::TapShares(const RouteContext& context, std::span<const TimedTrip> trips, std::vector<double> start,
                     const TapSettings& settings)
    : trips_(trips),
      settings_(settings),
      busy_(busiest_pairs(context, trips, settings)),
      times_(*context.graph, usual_gate_seconds(busy_, trips)),
      logit_(std::move(start)) {
  if (usable()) learn(context.memberships);
}

std::span<const TimedTrip> TapShares::trips_of(const Pair& pair) const { return trips_between(trips_, pair); }

/// Lets trips show a route that the model all but rules out.
std::span<const double> TapShares::floored(std::span<const double> shares) {
  constexpr double kLeastShare = 1e-4;
  prior_.clear();
  for (const double share : shares)
    prior_.push_back((share + kLeastShare) / (1 + kLeastShare * shares.size()));
  return prior_;
}

void TapShares::learn(const Matrix& memberships) {
  const std::vector<double> start = logit_;
  RouteTimes times = times_.times_of(busy_);
  Choices choices =
      to_choices(busy_, logit_inputs(busy_, memberships), std::vector<double>(busy_.facts.size()), 1);
  std::vector<std::span<const TimedTrip>> trips;
  trips.reserve(busy_.pairs.size());
  for (const Pair& pair : busy_.pairs) trips.push_back(trips_of(pair));
  for (int round = 0; round < settings_.rounds; ++round) {
    // The early rounds only need to get close, for which a quarter of the trips will do.
    const std::size_t most = settings_.fit_trips_per_pair / (3 * round < 2 * settings_.rounds ? 4 : 1);
    std::vector<double> shares = logit_utilities(choices.features, logit_);
    to_shares(busy_, shares);
    double habitual = 1, repeated = 2;
    for (std::size_t i = 0; i < busy_.pairs.size(); ++i) {
      const Pair& pair = busy_.pairs[i];
      // From the end, where the cards are: shared tickets come first.
      const auto some = trips[i].last(std::min(trips[i].size(), most));
      times_.fill_sample(times, pair, some, sample_);
      mixture_.assign(sample_, floored(pair.of(shares)), habit_);
      times_.observe(times, pair, some, mixture_.responsibilities);
      std::ranges::copy(mixture_.draws, pair.of(choices.chosen).begin());
      if (pair.size == 1) continue;
      habitual += mixture_.habitual;
      repeated += mixture_.repeated;
    }
    times_.update(times);
    habit_ = habitual / repeated;
    logit_ = refine_logit(choices, start, settings_.logit_precision, logit_, 1);
  }
}

void TapShares::calibrate(std::span<const double> shares) {
  constexpr std::array kStrengths{3.0, 10.0, 30.0, 100.0, 300.0, 1000.0};
  std::array<double, kStrengths.size()> scores{};
  const RouteTimes times = times_.times_of(busy_);
  std::vector<TimedTrip> halves[2];
  MixtureSample unseen;
  for (const Pair& pair : busy_.pairs) {
    auto own = trips_of(pair);
    if (pair.size == 1 || std::ssize(own) < settings_.measured_trips) continue;
    own = own.last(std::min<std::size_t>(own.size(), settings_.fit_trips_per_pair));
    for (auto& half : halves) half.clear();
    for (std::size_t i = 0; i < own.size(); ++i)
      halves[(own[i].rider > 0 ? own[i].rider : i) % 2].push_back(own[i]);
    times_.fill_sample(times, pair, halves[0], sample_);
    times_.fill_sample(times, pair, halves[1], unseen);
    for (std::size_t i = 0; i < kStrengths.size(); ++i) {
      mixture_.assign(unseen, mixture_.fit(sample_, floored(pair.of(shares)), kStrengths[i], habit_), habit_);
      scores[i] += mixture_.log_likelihood;
    }
  }
  if (scores.front() != 0) prior_strength_ = kStrengths[std::ranges::max_element(scores) - scores.begin()];
}

RouteExamples TapShares::examples(std::span<const double> shares) {
  RouteExamples examples;
  const RouteTimes times = times_.times_of(busy_);
  for (const Pair& pair : busy_.pairs) {
    if (pair.size == 1 || std::ssize(trips_of(pair)) < settings_.measured_trips) continue;
    if (!estimate(times, pair, pair.of(shares)).told_apart) continue;
    keep_plausible(estimate_.shares, {});
    examples.sets.copy_pair(busy_, pair);
    examples.shares.insert(examples.shares.end(), estimate_.shares.begin(), estimate_.shares.end());
  }
  return examples;
}

const TapEstimate& TapShares::estimate(const RouteTimes& times, const Pair& pair,
                                       std::span<const double> prior) {
  const auto own = trips_of(pair);
  times_.fill_sample(times, pair, own, sample_);
  const auto long_run = mixture_.fit(sample_, floored(prior), prior_strength_, habit_);
  auto& [shares, errors, measured, told_apart] = estimate_;
  measured = std::ssize(own) >= settings_.measured_trips;
  shares.clear();
  errors.clear();
  // Riders outside the sample are taken to choose as the long run does.
  const double seen = measured ? settings_.sampled_share : 0;
  for (std::size_t k = 0; k < pair.size; ++k) {
    const auto [of_long_run, of_trips] = mixture_.standard_errors(sample_, k, prior_strength_);
    const double by_trips = measured ? mixture_.observations[k] / own.size() : 0;
    shares.push_back(seen * by_trips + (1 - seen) * long_run[k]);
    errors.push_back(seen * of_trips + (1 - seen) * of_long_run);
  }
  told_apart = true;
  for (std::size_t a = 0; a < pair.size; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (std::min(shares[a], shares[b]) < settings_.rival_share) continue;
      const auto means = pair.of(times.mean_seconds), deviations = pair.of(times.deviation_seconds);
      if (std::abs(means[a] - means[b]) < settings_.min_separation * (deviations[a] + deviations[b]) / 2) {
        told_apart = false;
      }
    }
  }
  return estimate_;
}

}  // namespace fareflow::metro
