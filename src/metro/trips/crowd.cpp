#include "metro/trips/crowd.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace fareflow::metro {
namespace {

/// A station's own counts are blended with this many rides of the whole network.
constexpr float kPriorRides = 50;
/// Times between stations that nobody rode between are found by way of this many stations.
constexpr std::size_t kHubs = 64;
/// Scatter of the root of a duration: two minutes on a ride of half an hour, unless the rides tell otherwise.
constexpr double kPriorScatter = 1.5;
constexpr double kPriorDurations = 10;

constexpr Seconds kPeriod = 3 * kHour;
constexpr std::size_t kPeriods = kDay / kPeriod;
/// For each end: the periods of working days and of days off, and single-journey tokens at any time.
constexpr std::size_t kOccasionsPerEnd = 2 * kPeriods + 1;

std::size_t occasion(const Ride& ride, End end) {
  const std::size_t period = time_of_day(ride.time[opposite(end)]) / kPeriod;
  return end * kOccasionsPerEnd + (ride.single ? 2 * kPeriods : (ride.workday ? kPeriods : 0) + period);
}

float median(std::span<float> values) {
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

/// The places of the `count` greatest values above zero, in rising order of place.
template <class Value>
std::vector<std::size_t> greatest(std::span<const Value> values, std::size_t count) {
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] > 0) places.push_back(i);
  }
  std::ranges::stable_sort(places, std::greater(), [&](std::size_t i) { return values[i]; });
  places.resize(std::min(count, places.size()));
  std::ranges::sort(places);
  return places;
}

}  // namespace

Crowd::Crowd(const RideSample& sample, std::size_t max_stations) {
  std::vector<std::uint32_t> visits;
  for (const Ride& ride : sample.rides) {
    if (!ride.has_stations()) continue;
    for (const Station station : ride.station) {
      if (index(station) >= visits.size()) visits.resize(index(station) + 1);
      ++visits[index(station)];
    }
  }
  std::vector<Station> busiest;
  for (const std::size_t code : greatest<std::uint32_t>(visits, max_stations)) {
    busiest.push_back(static_cast<Station>(code));
  }
  renumber(std::move(busiest));
  const std::vector<Ride> firsts = first_rides(sample);
  learn_shares(firsts);
  learn_leanings(firsts);
  learn_durations(sample.rides);
}

/// Each card's first ride between two stations. The crowd is asked where a card's habits say nothing, so
/// other cards' habits must not drown the rest.
std::vector<Ride> Crowd::first_rides(const RideSample& sample) const {
  std::vector<Ride> firsts;
  std::vector<std::uint32_t> last_card(width() * width(), UINT32_MAX);
  std::size_t next = 0;
  for (std::uint32_t card = 0; card < sample.ends.size(); ++card) {
    for (; next < sample.ends[card]; ++next) {
      const Ride& ride = sample.rides[next];
      if (!ride.has_stations()) continue;
      const bool seen =
          std::exchange(last_card[cell(ride.station[kEntry], ride.station[kExit])], card) == card;
      if (!seen || ride.single) firsts.push_back(ride);
    }
  }
  return firsts;
}

void Crowd::renumber(std::vector<Station> stations) {
  stations_ = std::move(stations);
  places_.clear();
  for (std::uint32_t i = 0; i < stations_.size(); ++i) {
    if (stations_[i] == Station::none) {
      for (std::size_t at = i; at < leanings_.size(); at += width()) leanings_[at] = 0;
      continue;
    }
    if (index(stations_[i]) >= places_.size()) places_.resize(index(stations_[i]) + 1, stations_.size());
    places_[index(stations_[i])] = i;
  }
}

void Crowd::learn_shares(std::span<const Ride> rides) {
  shares_.assign(width() * width(), 0);
  for (const Ride& ride : rides) {
    ++shares_[cell(ride.station[kEntry], ride.station[kExit])];
    ++shares_[cell(ride.station[kExit], ride.station[kEntry])];
  }
  std::vector<float> visits(width());
  for (std::size_t at = 0; at < shares_.size(); ++at) visits[at / width()] += shares_[at];
  const float total = std::accumulate(visits.begin(), visits.end(), static_cast<float>(width()));
  for (std::size_t a = 0; a < width(); ++a) {
    for (std::size_t b = 0; b < width(); ++b) {
      float& share = shares_[a * width() + b];
      // However busy a station is, it is no likely end of its own rides.
      const float prior = (a == b ? 1 : visits[b] + 1) / total;
      share = (share + kPriorRides * prior) / (visits[a] + kPriorRides);
    }
  }
}

void Crowd::learn_leanings(std::span<const Ride> rides) {
  constexpr float kPriorVisits = 5;
  leanings_.assign(2 * kOccasionsPerEnd * width(), 0);
  std::vector<float> by_occasion(2 * kOccasionsPerEnd);
  std::vector<float> by_station(width());
  for (const Ride& ride : rides) {
    for (const End end : {kEntry, kExit}) {
      const std::size_t when = occasion(ride, end);
      const std::size_t where = place(ride.station[end]);
      ++leanings_[when * width() + where];
      ++by_occasion[when];
      ++by_station[where];
    }
  }
  const float total = std::accumulate(by_occasion.begin(), by_occasion.end(), 1.F);
  for (std::size_t at = 0; at < leanings_.size(); ++at) {
    const float expected = by_occasion[at / width()] * by_station[at % width()] / total;
    leanings_[at] = (leanings_[at] + kPriorVisits) / (expected + kPriorVisits);
  }
}

void Crowd::learn_durations(std::span<const Ride> rides) {
  const auto usable = [&](const Ride& ride) {
    return ride.timed && knows(ride.station[kEntry]) && knows(ride.station[kExit]);
  };
  const auto pair_of = [&](const Ride& ride) {
    const auto [low, high] = std::minmax(ride.station[kEntry], ride.station[kExit]);
    return cell(low, high);
  };
  std::vector<std::uint32_t> counts(width() * width());
  for (const Ride& ride : rides) {
    if (usable(ride)) ++counts[pair_of(ride)];
  }
  std::vector<std::uint32_t> starts(counts.size());
  std::inclusive_scan(counts.begin(), counts.end(), starts.begin());
  std::vector<float> roots(starts.back());
  for (const Ride& ride : rides) {
    if (usable(ride)) roots[--starts[pair_of(ride)]] = std::sqrt(static_cast<float>(ride.duration()));
  }
  timed_ = !roots.empty();
  roots_.assign(counts.size(), 0);
  sharpness_.assign(counts.size(), 0);
  if (!timed_) return;

  double deviations = kPriorScatter * kPriorDurations;
  double freedom = kPriorDurations;
  for (std::size_t a = 0; a < width(); ++a) {
    for (std::size_t b = a; b < width(); ++b) {
      const std::size_t at = a * width() + b;
      if (counts[at] == 0) continue;
      const auto of_pair = std::span(roots).subspan(starts[at], counts[at]);
      roots_[at] = roots_[b * width() + a] = median(of_pair);
      counts[b * width() + a] = counts[at];
      for (const float root : of_pair) deviations += std::abs(root - roots_[at]);
      freedom += counts[at] - 1;
    }
  }
  const float overall = median(roots);
  bridge_unseen_pairs(counts);
  for (std::size_t at = 0; at < counts.size(); ++at) {
    // The median of few rides is itself uncertain, and a bridged time more so.
    const double doubt = counts[at] > 0 ? std::sqrt(1 + 1.5 / counts[at]) : 2;
    sharpness_[at] = static_cast<float>(freedom / deviations / doubt);
    if (std::isinf(roots_[at])) {
      roots_[at] = overall;
      sharpness_[at] = 2 / (overall + 1);
    }
  }
}

/// Such a pair gets its quickest time by way of a busy station, or infinity.
void Crowd::bridge_unseen_pairs(std::span<const std::uint32_t> counts) {
  std::vector<float> seconds(counts.size());
  std::vector<std::uint32_t> partners(width());
  for (std::size_t at = 0; at < counts.size(); ++at) {
    seconds[at] = counts[at] > 0 ? roots_[at] * roots_[at] : INFINITY;
    partners[at / width()] += counts[at] > 0 ? 1 : 0;
  }
  const auto hubs = greatest<std::uint32_t>(partners, kHubs);
  std::vector<float> quickest(width());
  for (std::size_t a = 0; a < width(); ++a) {
    std::ranges::fill(quickest, INFINITY);
    for (const std::size_t hub : hubs) {
      const float to_hub = seconds[a * width() + hub];
      const float* onward = &seconds[hub * width()];
      for (std::size_t b = 0; b < quickest.size(); ++b)
        quickest[b] = std::min(quickest[b], to_hub + onward[b]);
    }
    for (std::size_t b = 0; b < width(); ++b) {
      if (counts[a * width() + b] == 0) roots_[a * width() + b] = std::sqrt(quickest[b]);
    }
  }
}

void Crowd::weigh(const Gap& gap, std::span<float> shares, std::span<float> weights) const {
  const std::size_t row = place(gap.known()) * width();
  const float* leanings = &leanings_[occasion(gap.ride, gap.end) * width()];
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = shares_[row + i] * leanings[i];
  if (!gap.ride.timed || !timed_) {
    std::ranges::copy(shares, weights.begin());
    return;
  }
  // Student's t with 7 degrees of freedom: its tails forgive a rider who dawdled, and it needs no exp().
  const float root = std::sqrt(static_cast<float>(gap.ride.duration()));
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const float z = (root - roots_[row + i]) * sharpness_[row + i];
    const float base = 1 + z * z / 7;
    weights[i] = shares[i] * sharpness_[row + i] / (base * base * base * base);
  }
}

}  // namespace fareflow::metro
