#include "metro/routes/journey_times.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <boost/math/special_functions/erf.hpp>

namespace fareflow::metro {

using AsDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

void JourneyTimes::start_pair(const network::MetroGraph& graph, const RouteSets& sets, const Pair& pair,
                              std::span<const double> shares) {
  routes_.clear();
  for (std::size_t k = 0; k < pair.size; ++k) {
    if (shares[k] == 0) continue;
    double variance = 0;
    network::for_each_leg(graph, {sets.path(pair.first + k)}, [&](const network::Leg& leg) {
      variance += std::pow(graph.section(leg.sections.front()).headway_seconds, 2) / 12;
    });
    routes_.push_back({shares[k], sets.facts[pair.first + k].minutes() * kMinute, std::sqrt(variance)});
  }
}

double JourneyTimes::mean_seconds() const {
  double mean = 0;
  for (const Component& route : routes_) mean += route.share * route.mean_seconds;
  return mean;
}

double JourneyTimes::percentile_seconds(double share) const {
  constexpr double kReach = 5, kCloseSeconds = 0.1;
  const double mean = mean_seconds();
  double low = 0, high = 0, variance = 0;
  for (const Component& route : routes_) {
    high = std::max(high, route.mean_seconds + kReach * route.deviation_seconds);
    variance += route.share * (std::pow(route.deviation_seconds, 2) + std::pow(route.mean_seconds - mean, 2));
  }
  // The percentile of one normal distribution, which is the answer for one route and near it for most others.
  double seconds =
      std::clamp(mean - std::sqrt(2 * variance) * boost::math::erfc_inv(2 * share, AsDoubles()), low, high);
  if (routes_.size() == 1) return std::round(seconds);
  // Newton's method, which falls back on halving where it would leave the bracket.
  while (high - low > kCloseSeconds) {
    double arrived = 0, rate = 0;
    for (const Component& route : routes_) {
      const double z = (seconds - route.mean_seconds) / route.deviation_seconds;
      arrived += route.share * std::erfc(-z / std::numbers::sqrt2) / 2;
      rate +=
          route.share * std::exp(-z * z / 2) / (route.deviation_seconds * std::sqrt(2 * std::numbers::pi));
    }
    (arrived < share ? low : high) = seconds;
    const double next = seconds + (share - arrived) / rate;
    if (std::abs(next - seconds) < kCloseSeconds) return std::round(next);
    seconds = next > low && next < high ? next : (low + high) / 2;
  }
  return std::round(seconds);
}

}  // namespace fareflow::metro
