#include "bus/routes/search.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace fareflow::bus {
namespace {

/// Of the swaps that look best, this many are counted exactly before the other side has its turn.
constexpr std::size_t kSwapsTried = 8;

}  // namespace

RouteSearch::RouteSearch(const Cover& cover)
    : cover_(cover),
      rider_of_(cover.flows().size(), -1),
      halts_(std::max(cover.settings().max_pickups, cover.settings().max_dropoffs) + kSwapsTried),
      row_of_site_(cover.sites().size(), -1) {}

void RouteSearch::hold(const Draft& route, Side side) {
  side_ = other(side);
  held_ = route.sides[side];
  for (const Rider& rider : riders_) rider_of_[rider.flow] = -1;
  riders_.clear();
  held_metres_.assign(1, 0);
  used_halts_ = 0;
  const std::size_t stops = held_.size();
  std::size_t most = 0;
  for (const std::int32_t site : held_) most += cover_.flows_near(side, site).size();
  held_masks_.assign(most * (stops + 1), 0);
  for (std::size_t stop = 0; stop < stops; ++stop) {
    if (stop > 0)
      held_metres_.push_back(held_metres_.back() +
                             metres(cover_.sites()[held_[stop - 1]], cover_.sites()[held_[stop]]));
    for (const auto [number, mask] : cover_.flows_near(side, held_[stop])) {
      const Mask open = mask & cover_.open[number];
      if (open == 0) continue;
      if (rider_of_[number] < 0) {
        const CommuteFlow& flow = cover_.flows()[number];
        rider_of_[number] = static_cast<std::int32_t>(riders_.size());
        riders_.push_back(
            {number, flow.riders,
             cover_.settings().longest_ride_metres(metres(flow.ends[kHome], flow.ends[kWork]))});
      }
      held_masks_[rider_of_[number] * (stops + 1) + stop + 1] = open;
    }
  }
  for (auto masks = held_masks_.begin(); masks != held_masks_.begin() + riders_.size() * (stops + 1);
       masks += stops + 1)
    std::partial_sum(masks, masks + stops + 1, masks, std::bit_or{});
}

const RouteSearch::Halt* RouteSearch::halt_at(std::int32_t site) {
  Halt& halt = halts_[used_halts_++];
  halt.site = site;
  halt.riders.clear();
  for (const auto [flow, mask] : cover_.flows_near(side_, site)) {
    if (rider_of_[flow] >= 0) halt.riders.push_back({rider_of_[flow], mask});
  }
  return &halt;
}

Mask RouteSearch::within(std::size_t rider, float metres) const {
  const float left = riders_[rider].longest_metres - metres;
  std::size_t reached = 0;
  for (const float along : held_metres_) reached += along <= left ? 1 : 0;
  return held_masks_[rider * (held_.size() + 1) + reached];
}

void RouteSearch::measure(const Order& order) {
  metres_.clear();
  Point before = cover_.sites()[held_[0]];
  for (const Halt* halt : order) {
    metres_.push_back((metres_.empty() ? 0 : metres_.back()) + metres(before, cover_.sites()[halt->site]));
    before = cover_.sites()[halt->site];
  }
}

std::int64_t RouteSearch::mark(const Order& order) {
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

std::span<const Reach> RouteSearch::served(Draft& route) {
  hold(route, kHome);
  Order order;
  for (const std::int32_t site : route.sides[kWork]) order.push_back(halt_at(site));
  route.gain = mark(order);
  served_.clear();
  for (const Rider& rider : riders_) {
    if (rider.served != 0) served_.push_back({rider.flow, rider.served});
  }
  return served_;
}

bool RouteSearch::insert(Order rest, const Halt* halt, Order& order, Worth& best) {
  bool better = false;
  rest.insert(rest.begin(), halt);
  for (std::size_t place = 0; place < rest.size(); ++place) {
    if (place > 0) std::swap(rest[place - 1], rest[place]);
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

std::vector<RouteSearch::Swap> RouteSearch::promising_swaps(const Order& order) {
  const std::size_t stops = order.size();
  mark(order);
  const std::size_t middle = held_.size() / 2;
  slack_metres_.assign(stops + 1, std::numeric_limits<float>::max());
  for (std::size_t stop = stops; stop-- > 0;) {
    const float direct = metres(cover_.sites()[order[stop]->site], cover_.sites()[held_[middle]]);
    const float slack = cover_.settings().longest_ride_metres(direct) - metres_[stop] - held_metres_[middle];
    slack_metres_[stop] = std::min(slack_metres_[stop + 1], std::max(slack, 0.0F));
  }

  // A row for each site met: what it wins back of each stop's own riders, and then what it adds.
  std::vector<std::pair<std::int32_t, float>> sites;
  hopes_.clear();
  const auto row_of = [&](std::int32_t site) {
    std::int32_t& row = row_of_site_[site];
    if (row < 0) {
      row = static_cast<std::int32_t>(sites.size());
      sites.emplace_back(site, lead_metres(order, site));
      if (hopes_.size() < sites.size() * (stops + 1)) hopes_.resize(2 * sites.size() * (stops + 1));
    }
    return row;
  };
  const auto credit = [&](const Rider& rider, Mask wanted, std::size_t column) {
    for (const auto [site, mask] : cover_.sites_near(side_, rider.flow)) {
      const std::size_t cell = row_of(site) * (stops + 1) + column;
      hopes_[cell] += std::int64_t{count_guesses(mask & wanted)} * rider.riders;
    }
  };
  // Whether the detour to a rider is too long is judged by their nearest site alone.
  for (std::size_t rider = 0; rider < riders_.size(); ++rider) {
    const std::span<const Reach> near = cover_.sites_near(side_, riders_[rider].flow);
    if (near.empty()) continue;
    const std::int32_t row = row_of(near[0].number);
    const Mask wanted = within(rider, sites[row].second) & ~riders_[rider].served;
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
  clear(order);

  const RouteSettings& settings = cover_.settings();
  const bool full = std::ssize(order) >= (side_ == kHome ? settings.max_pickups : settings.max_dropoffs);
  std::vector<Swap> swaps;
  for (const auto& [site, lead] : sites) {
    const std::int64_t* row = &hopes_[std::exchange(row_of_site_[site], -1) * (stops + 1)];
    Swap best{full ? 0 : row[stops], site, -1};
    for (std::size_t stop = 0; full && stop < stops; ++stop) {
      const std::int64_t hope = row[stops] + row[stop] - losses[stop];
      if (hope > best.hope) best = {hope, site, order[stop]->site};
    }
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
