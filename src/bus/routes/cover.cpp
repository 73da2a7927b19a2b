#include "bus/routes/cover.hpp"

#include <algorithm>
#include <numeric>

#include "core/processor.hpp"
#include "network/point_index.hpp"

namespace fareflow::bus {
namespace {

/// A site that serves fewer of a flow's guesses is not worth its place in the lists.
constexpr int kLeastGuesses = 3;

/// Evenly spread points of a standard normal distribution, on a sunflower's spiral. The two sides take them
/// in different orders, so that a far home does not go with a far workplace.
std::array<Point, kGuesses> standard_guesses(Side side) {
  constexpr double kGoldenAngle = 2.399963229728653;
  std::array<Point, kGuesses> guesses;
  for (int guess = 0; guess < kGuesses; ++guess) {
    const double radius = std::sqrt(-2 * std::log(1 - (guess + 0.5) / kGuesses));
    guesses[side == kHome ? guess : guess * 7 % kGuesses] = {
        static_cast<float>(radius * std::cos(guess * kGoldenAngle)),
        static_cast<float>(radius * std::sin(guess * kGoldenAngle))};
  }
  return guesses;
}

}  // namespace

FAREFLOW_ALSO_AVX2 void Cover::find_sites(Side side) {
  const Neighbours index = network::index_points(sites_);
  const std::array<Point, kGuesses> guesses = standard_guesses(side);
  const auto squared_walk = static_cast<float>(settings_.walk_metres * settings_.walk_metres);
  std::vector<std::int32_t> near;
  Lists& lists = by_flow_[side];
  for (const CommuteFlow& flow : flows_) {
    // Each further stop narrows it less than an independent one would, as they lie along the same streets.
    const auto doubt = static_cast<float>(settings_.doubt_metres / std::sqrt(std::sqrt(flow.stops[side])));
    index.within(network::coordinates(flow.ends[side]), settings_.walk_metres + 1.5 * doubt, near);
    const auto away = [&](std::int32_t site) { return squared_metres(sites_[site], flow.ends[side]); };
    if (!near.empty()) std::iter_swap(near.begin(), std::ranges::min_element(near, {}, away));
    for (const std::int32_t site : near) {
      const Point offset = sites_[site] - flow.ends[side];
      unsigned mask = 0;
      for (int guess = 0; guess < kGuesses; ++guess)
        mask |= unsigned{squared_metres(offset, guesses[guess] * doubt) <= squared_walk} << guess;
      if (count_guesses(mask) >= kLeastGuesses) lists.entries.push_back({site, static_cast<Mask>(mask)});
    }
    lists.starts.push_back(lists.entries.size());
  }
}

void Cover::invert(Side side) {
  Lists& lists = by_site_[side];
  lists.starts.assign(sites_.size() + 2, 0);
  for (const Reach& site : by_flow_[side].entries) ++lists.starts[site.number + 2];
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  lists.entries.resize(by_flow_[side].entries.size());
  for (std::int32_t flow = 0; flow < std::ssize(flows_); ++flow) {
    for (const auto [site, mask] : sites_near(side, flow))
      lists.entries[lists.starts[site + 1]++] = {flow, mask};
  }
}

Cover::Cover(std::span<const CommuteFlow> flows, std::span<const Point> sites, const RouteSettings& settings)
    : open(flows.size(), static_cast<Mask>(~0)), flows_(flows), sites_(sites), settings_(settings) {
  for (const CommuteFlow& flow : flows)
    needs_.push_back({flow.riders, settings.longest_ride_metres(metres(flow.ends[kHome], flow.ends[kWork]))});
  for (const Side side : {kHome, kWork}) {
    find_sites(side);
    invert(side);
  }
}

FAREFLOW_ALSO_AVX2 std::vector<Draft> Cover::best_pairs() const {
  std::vector<Draft> pairs;
  std::vector<std::int64_t> gains(sites_.size());
  std::vector<std::int32_t> room(sites_.size() + 1);
  for (std::int32_t from = 0; from < std::ssize(sites_); ++from) {
    std::size_t count = 0;
    for (const auto [flow, home_mask] : flows_near(kHome, from)) {
      const Mask left = home_mask & open[flow];
      if (left == 0) continue;
      for (const auto [to, work_mask] : sites_near(kWork, flow)) {
        const int gain = count_guesses(left & work_mask) * needs_[flow].riders;
        room[count] = to;
        count += int{gain > 0} & int{gains[to] == 0};
        gains[to] += gain;
      }
    }
    gains[from] = 0;
    const std::span met(room.data(), count);
    const auto best = std::ranges::max_element(met, {}, [&](std::int32_t to) { return gains[to]; });
    if (best != met.end() && gains[*best] > 0) pairs.push_back({{{{from}, {*best}}}, gains[*best]});
    for (const std::int32_t to : met) gains[to] = 0;
  }
  std::ranges::stable_sort(pairs, std::greater{}, &Draft::gain);
  return pairs;
}

}  // namespace fareflow::bus
