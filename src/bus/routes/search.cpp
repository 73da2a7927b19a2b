#include "bus/routes/search.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "core/processor.hpp"

namespace fareflow::bus {
namespace {

/// Of the swaps that look best, this many are counted exactly before the other side has its turn.
constexpr std::size_t kSwapsTried = 8;

}  // namespace

RouteSearch::RouteSearch(const Cover& cover)
    : cover_(cover),
      riders_(cover.flows().size() + 2),
      rider_of_(cover.flows().size()),
      halts_(std::max(cover.settings().max_pickups, cover.settings().max_dropoffs) + kSwapsTried),
      lead_metres_(cover.sites().size(), -1),
      is_met_(cover.sites().size()),
      met_(cover.sites().size() + 1) {}

void RouteSearch::hold(const Draft& route, Side side) {
  side_ = other(side);
  held_ = route.sides[side];
  used_halts_ = 0;
  const std::size_t stops = held_.size(), width = stops + 1;
  held_metres_.assign(1, 0);
  for (std::size_t stop = 1; stop < stops; ++stop)
    held_metres_.push_back(held_metres_.back() +
                           metres(cover_.sites()[held_[stop - 1]], cover_.sites()[held_[stop]]));
  held_lanes_.assign((stops + 3) / 4, Floats{} + std::numeric_limits<float>::infinity());
  for (std::size_t stop = 0; stop < stops; ++stop) held_lanes_[stop / 4][stop % 4] = held_metres_[stop];

  for (const Rider& rider : std::span(riders_).first(rider_count_)) rider_of_[rider.flow] = 0;
  std::size_t most = 2;
  for (const std::int32_t site : held_) most += cover_.flows_near(side, site).size();
  held_masks_.assign(most * width, 0);
  std::int32_t count = 1;
  for (std::size_t stop = 0; stop < stops; ++stop) {
    for (const auto [flow, mask] : cover_.flows_near(side, held_[stop])) {
      const Mask open = mask & cover_.open[flow];
      const std::int32_t is_new = int{rider_of_[flow] == 0} & int{open != 0};
      held_masks_[(rider_of_[flow] += count & -is_new) * width + stop + 1] = open;
      riders_[count].flow = flow;
      count += is_new;
    }
  }
  rider_count_ = count;
  for (std::size_t rider = 1; rider < rider_count_; ++rider) {
    const std::int32_t flow = riders_[rider].flow;
    riders_[rider] = {flow, cover_.need(flow).riders, cover_.need(flow).longest_metres};
    Mask* const masks = &held_masks_[rider * width];
    std::partial_sum(masks, masks + width, masks, std::bit_or{});
  }
}

const RouteSearch::Halt* RouteSearch::halt_at(std::int32_t site) {
  const std::span<const Reach> near = cover_.flows_near(side_, site);
  Halt& halt = halts_[used_halts_++];
  if (halt.room.size() < near.size()) halt.room.resize(near.size());
  const std::size_t stops = held_.size();
  Reach* end = halt.room.data();
  for (const auto [flow, mask] : near) {
    if (rider_of_[flow] == 0) continue;
    const Mask possible = mask & held_masks_[rider_of_[flow] * (stops + 1) + stops];
    *end = {rider_of_[flow], possible};
    end += possible != 0 ? 1 : 0;
  }
  halt.site = site;
  halt.riders = {halt.room.data(), end};
  return &halt;
}

[[gnu::always_inline]] inline Mask RouteSearch::within(std::size_t rider, float metres) const {
  const float left = riders_[rider].longest_metres - metres;
  auto reached = held_lanes_[0] <= left;  // -1 where it holds
  for (const Floats along : std::span(held_lanes_).subspan(1)) reached += along <= left;
  reached += __builtin_shufflevector(reached, reached, 2, 3, 0, 1);
  return held_masks_[rider * (held_.size() + 1) - (reached[0] + reached[1])];
}

void RouteSearch::measure(const Order& order) {
  metres_.clear();
  Point before = cover_.sites()[held_[0]];
  for (const Halt* halt : order) {
    metres_.push_back((metres_.empty() ? 0 : metres_.back()) + metres(before, cover_.sites()[halt->site]));
    before = cover_.sites()[halt->site];
  }
}

FAREFLOW_ALSO_AVX2 std::int64_t RouteSearch::mark(const Order& order) {
  measure(order);
  std::int64_t gain = 0;
  for (std::size_t stop = 0; stop < order.size(); ++stop) {
    for (const auto [number, mask] : order[stop]->riders) {
      Rider& rider = riders_[number];
      const Mask served = mask & within(number, metres_[stop]);
      gain += std::int64_t{count_guesses(served & ~rider.served)} * rider.riders;
      rider.twice |= rider.served & served;
      rider.served |= served;
    }
  }
  return gain;
}

void RouteSearch::clear(const Order& order) {
  for (const Halt* halt : order) {
    for (const Reach& rider : halt->riders) riders_[rider.number].served = riders_[rider.number].twice = 0;
  }
}

RouteSearch::Worth RouteSearch::worth(const Order& order) {
  const std::int64_t gain = mark(order);
  clear(order);
  return {gain, -metres_.back()};
}

FAREFLOW_ALSO_AVX2 std::int64_t RouteSearch::most_gain(const Order& order) {
  std::int64_t gain = 0;
  for (const Halt* halt : order) {
    for (const auto [number, mask] : halt->riders) {
      Rider& rider = riders_[number];
      gain += std::int64_t{count_guesses(mask & ~rider.served)} * rider.riders;
      rider.served |= mask;
    }
  }
  clear(order);
  return gain;
}

std::span<const Reach> RouteSearch::served(Draft& route) {
  hold(route, kHome);
  Order order;
  for (const std::int32_t site : route.sides[kWork]) order.push_back(halt_at(site));
  route.gain = mark(order);
  if (served_.size() < rider_count_) served_.resize(rider_count_);
  Reach* end = served_.data();
  for (const Rider& rider : std::span(riders_).first(rider_count_)) {
    *end = {rider.flow, rider.served};
    end += rider.served != 0 ? 1 : 0;
  }
  return {served_.data(), end};
}

bool RouteSearch::insert(Order rest, const Halt* halt, Order& order, Worth& best) {
  bool better = false;
  rest.insert(rest.begin(), halt);
  const std::int64_t most = most_gain(rest);
  for (std::size_t place = 0; place < rest.size(); ++place) {
    if (place > 0) std::swap(rest[place - 1], rest[place]);
    measure(rest);
    if (Worth{most, -metres_.back()} <= best || rest == order) continue;
    const Worth tried = worth(rest);
    if (tried <= best) continue;
    best = tried;
    order = rest;
    better = true;
  }
  return better;
}

// The shortest ride from a new site to the held side that leaves the outer stops' riders within their limits.
float RouteSearch::lead_metres(const Order& order, std::int32_t site) const {
  const Point at = cover_.sites()[site];
  Point inner = cover_.sites()[held_[0]];
  float inner_metres = 0;
  for (std::size_t stop = 0; stop < order.size(); ++stop) {
    const Point outer = cover_.sites()[order[stop]->site];
    const float lead = inner_metres + metres(inner, at);
    if (lead + metres(at, outer) - metres_[stop] <= slack_metres_[stop]) return lead;
    inner = outer;
    inner_metres = metres_[stop];
  }
  return inner_metres + metres(inner, at);
}

void RouteSearch::find_slack(const Order& order) {
  const std::size_t stops = order.size();
  const std::size_t middle = held_.size() / 2;
  slack_metres_.assign(stops + 1, std::numeric_limits<float>::max());
  for (std::size_t stop = stops; stop-- > 0;) {
    const float direct = metres(cover_.sites()[order[stop]->site], cover_.sites()[held_[middle]]);
    const float slack = cover_.settings().longest_ride_metres(direct) - metres_[stop] - held_metres_[middle];
    slack_metres_[stop] = std::min(slack_metres_[stop + 1], std::max(slack, 0.0F));
  }
}

FAREFLOW_ALSO_AVX2 std::vector<std::int64_t> RouteSearch::find_hopes(const Order& order) {
  const std::size_t stops = order.size();
  mark(order);
  find_slack(order);
  if (hopes_.size() < is_met_.size() * (stops + 1)) hopes_.resize(is_met_.size() * (stops + 1));
  std::size_t count = 0;
  const auto meet = [&](std::int32_t site) {
    met_[count] = site;
    count += 1 - std::exchange(is_met_[site], 1);
  };
  const auto credit = [&](const Rider& rider, Mask wanted,
                          std::size_t column) __attribute__((always_inline)) {
    for (const auto [site, mask] : cover_.sites_near(side_, rider.flow)) {
      meet(site);
      hopes_[site * (stops + 1) + column] += std::int64_t{count_guesses(mask & wanted)} * rider.riders;
    }
  };
  // Whether the detour to a rider is too long is judged by their nearest site alone.
  for (std::size_t rider = 1; rider < rider_count_; ++rider) {
    const std::span<const Reach> near = cover_.sites_near(side_, riders_[rider].flow);
    if (near.empty()) continue;
    meet(near[0].number);
    float& lead = lead_metres_[near[0].number];
    if (lead < 0) lead = lead_metres(order, near[0].number);
    const Mask wanted = within(rider, lead) & ~riders_[rider].served;
    if (wanted != 0) credit(riders_[rider], wanted, stops);
  }
  std::vector<std::int64_t> losses(stops);
  for (std::size_t stop = 0; stop < stops; ++stop) {
    for (const auto [rider, mask] : order[stop]->riders) {
      const Mask own = mask & within(rider, metres_[stop]) & ~riders_[rider].twice;
      losses[stop] += std::int64_t{count_guesses(own)} * riders_[rider].riders;
      if (own != 0) credit(riders_[rider], own, stop);
    }
  }
  met_count_ = count;
  clear(order);
  return losses;
}

std::vector<RouteSearch::Swap> RouteSearch::promising_swaps(const Order& order) {
  const std::size_t stops = order.size();
  const std::vector<std::int64_t> losses = find_hopes(order);
  const RouteSettings& settings = cover_.settings();
  const bool full = std::ssize(order) >= (side_ == kHome ? settings.max_pickups : settings.max_dropoffs);
  std::vector<Swap> swaps;
  for (const std::int32_t site : std::span(met_).first(met_count_)) {
    std::int64_t* const row = &hopes_[site * (stops + 1)];
    Swap best{full ? 0 : row[stops], site, -1};
    for (std::size_t stop = 0; stop < stops; ++stop) {
      const std::int64_t hope = row[stops] + std::exchange(row[stop], 0) - losses[stop];
      if (full && hope > best.hope) best = {hope, site, order[stop]->site};
    }
    row[stops] = is_met_[site] = 0;
    lead_metres_[site] = -1;
    if (best.hope > 0 && std::ranges::count(held_, site) + std::ranges::count(order, site, &Halt::site) == 0)
      swaps.push_back(best);
  }
  const auto end = swaps.begin() + std::min(swaps.size(), kSwapsTried);
  std::ranges::partial_sort(swaps, end, {},
                            [](const Swap& swap) { return std::pair(-swap.hope, swap.site); });
  swaps.erase(end, swaps.end());
  return swaps;
}

bool RouteSearch::improve_side(Draft& route, Side side) {
  hold(route, other(side));
  Order order;
  for (const std::int32_t site : route.sides[side]) order.push_back(halt_at(site));
  Worth best = worth(order);
  const std::int64_t before = best.gain;
  const std::ptrdiff_t most = side == kHome ? cover_.settings().max_pickups : cover_.settings().max_dropoffs;

  for (const Swap& swap : promising_swaps(order)) {
    Order rest = order;
    std::erase_if(rest, [&](const Halt* halt) { return halt->site == swap.replaces; });
    if (std::ssize(rest) >= most) continue;
    // A stop more must add a good part of what it promised, and not be the twin of one that came just before.
    Worth wanted = swap.replaces < 0 ? Worth{best.gain + swap.hope / 2, 0} : best;
    if (insert(std::move(rest), halt_at(swap.site), order, wanted)) best = wanted;
  }
  for (const Halt* halt : Order(order)) {
    Order rest = order;
    std::erase(rest, halt);
    if (!rest.empty()) insert(std::move(rest), halt, order, best);
  }
  route.sides[side].clear();
  for (const Halt* halt : order) route.sides[side].push_back(halt->site);
  route.gain = best.gain;
  return best.gain > before;
}

Draft RouteSearch::improve(Draft route, int turns) {
  for (int turn = 0, idle = 0; turn < turns && idle < 2; ++turn)
    idle = improve_side(route, static_cast<Side>(turn % 2)) ? 0 : idle + 1;
  return route;
}

}  // namespace fareflow::bus
