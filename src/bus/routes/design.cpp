#include "bus/routes/design.hpp"

#include <algorithm>

#include "bus/routes/search.hpp"
#include "learn/disjoint_sets.hpp"
#include "learn/fuzzy_tree.hpp"

namespace fareflow::bus {
namespace {

constexpr auto kAllOpen = static_cast<Mask>(~0);
/// Routes are picked in this many batches, each from new candidates for the riders that are left.
constexpr std::size_t kBatches = 3;
constexpr std::size_t kSeedsPerRoute = 3;
/// Seeds whose ends both lie within this many walks of each other are twins.
constexpr double kSeedWalks = 1.5;
/// Candidates grow on at most about this many flows. They are picked and refined on all.
constexpr std::size_t kSketchFlows = 20'000;
/// Turns of the search for a new route, and for one that has had them.
constexpr int kGrowingTurns = 10;
constexpr int kMendingTurns = 4;

std::vector<CommuteFlow> every_nth(std::span<const CommuteFlow> flows, std::size_t stride) {
  std::vector<CommuteFlow> some;
  for (std::size_t flow = 0; flow < flows.size(); flow += stride) some.push_back(flows[flow]);
  return some;
}

FuzzyTree tree_of(std::span<const CommuteFlow> flows, const RouteSettings& settings) {
  Matrix points;
  const double scale = 1 / settings.unlike_metres;
  for (const auto& [ends, stops, arrival, riders] : flows) {
    points.add_row(std::array{ends[kHome].x * scale, ends[kHome].y * scale, ends[kWork].x * scale,
                              ends[kWork].y * scale, arrival / static_cast<double>(settings.unlike_seconds)});
  }
  return fuzzy_tree(points, Design::kLambdas.front());
}

class Designer {
 public:
  Designer(std::span<const CommuteFlow> flows, std::span<const Point> sites, const RouteSettings& settings,
           const ShareDrafts& share_out)
      : cover_(flows, sites, settings),
        search_(cover_),
        stride_((flows.size() + kSketchFlows - 1) / kSketchFlows),
        sketch_flows_(every_nth(flows, stride_)),
        sketch_(sketch_flows_, sites, settings),
        sketcher_(sketch_),
        count_(settings.count),
        share_out_(share_out) {}

  std::span<const CommuteFlow> sketch_flows() const { return sketch_flows_; }

  Proposal top_pairs() {
    std::vector<Draft> routes;
    reopen(routes);
    pick(cover_.best_pairs(), count_, false, routes);
    return {routes};
  }

  /// A cluster's typical route is the one that serves most of its own riders.
  std::vector<Draft> typical_routes(const Partition& clusters) {
    std::vector<std::pair<std::int64_t, std::vector<int>>> largest;
    for (std::vector<int>& flows : members_of(clusters)) {
      std::int64_t riders = 0;
      for (const int flow : flows) riders += sketch_flows_[flow].riders;
      largest.emplace_back(-riders, std::move(flows));
    }
    const std::size_t count = std::min(count_, largest.size());
    std::ranges::partial_sort(largest, largest.begin() + count);
    std::vector<Draft> routes;
    std::ranges::fill(sketch_.open, 0);
    for (const auto& [riders, flows] : std::span(largest).first(count)) {
      for (const int flow : flows) sketch_.open[flow] = kAllOpen;
      if (const Draft start = commonest_pair(flows); start.gain > 0)
        routes.push_back(sketcher_.improve(start, kGrowingTurns));
      for (const int flow : flows) sketch_.open[flow] = 0;
    }
    return ranked(std::move(routes));
  }

  Proposal cover(std::vector<Draft> candidates) {
    const std::size_t batch = std::max<std::size_t>((count_ + kBatches - 1) / kBatches, 4);
    std::vector<Draft> routes;
    while (routes.size() < count_ &&
           add_batch(std::min(batch, count_ - routes.size()), batch, candidates, routes))
      candidates.clear();
    Proposal best{refined(std::move(routes))};
    // The weakest routes were picked before the others settled, so new ones may now do better.
    if (best.routes.size() < count_) return best;
    const std::size_t kept = count_ - std::min(batch, count_);
    routes.assign(best.routes.begin(), best.routes.begin() + kept);
    add_batch(count_ - kept, batch, {best.routes.begin() + kept, best.routes.end()}, routes);
    Proposal again{refined(std::move(routes))};
    if (again.riders() > best.riders()) return again;
    return best;
  }

 private:
  void take(std::span<const Reach> served) {
    for (const auto [flow, mask] : served) cover_.open[flow] &= ~mask;
  }

  /// Improves the route on the sketch, unless that is worse for all the flows.
  Draft sketched(Draft route, int turns) {
    for (std::size_t flow = 0; flow < sketch_.open.size(); ++flow)
      sketch_.open[flow] = cover_.open[flow * stride_];
    Draft better = sketcher_.improve(route, turns);
    search_.served(better);
    return better.gain >= route.gain ? std::move(better) : std::move(route);
  }

  /// Opens all riders but those of these routes.
  void reopen(std::span<Draft> routes) {
    std::ranges::fill(cover_.open, kAllOpen);
    for (Draft& route : routes) take(search_.served(route));
  }

  /// The site near most of the flows' workplaces, from the site near most homes of those who work there.
  Draft commonest_pair(const std::vector<int>& flows) const {
    Draft pair;
    for (const Side side : {kWork, kHome}) {
      std::vector<std::int64_t> gains(sketch_.sites().size());
      for (const int flow : flows) {
        Mask counted = side == kWork ? kAllOpen : 0;
        for (const auto [site, mask] : sketch_.sites_near(kWork, flow))
          counted |= side == kHome && site == pair.sides[kWork][0] ? mask : 0;
        for (const auto [site, mask] : sketch_.sites_near(side, flow))
          gains[site] += std::int64_t{count_guesses(mask & counted)} * sketch_.flows()[flow].riders;
      }
      if (side == kHome) gains[pair.sides[kWork][0]] = 0;
      const auto best = std::ranges::max_element(gains);
      pair.sides[side] = {static_cast<std::int32_t>(best - gains.begin())};
      pair.gain = *best;
    }
    return pair;
  }

  /// The best pairs of stops, without those that would grow into the same route as a better one.
  std::vector<Draft> seeds(std::size_t count) const {
    std::vector<Draft> chosen;
    for (Draft& pair : cover_.best_pairs()) {
      const auto near = [&](const Draft& seed, Side side) {
        return metres(cover_.sites()[seed.sides[side][0]], cover_.sites()[pair.sides[side][0]]) <
               kSeedWalks * cover_.settings().walk_metres;
      };
      if (std::ranges::none_of(chosen,
                               [&](const Draft& seed) { return near(seed, kHome) && near(seed, kWork); }))
        chosen.push_back(std::move(pair));
      if (chosen.size() == count) break;
    }
    return chosen;
  }

  /// A change to one side cannot win riders who need a new stop on both. So while both have room, it tries
  /// each of these pairs where it lengthens the route least.
  Draft with_pairs(Draft route, std::span<const Draft> pairs) {
    const RouteSettings& settings = cover_.settings();
    for (const Draft& pair : pairs) {
      if (std::ssize(route.sides[kHome]) == settings.max_pickups ||
          std::ssize(route.sides[kWork]) == settings.max_dropoffs)
        break;
      Draft longer = route;
      for (const Side side : {kHome, kWork}) insert_cheaply(longer, side, pair.sides[side][0]);
      search_.served(longer);
      if (longer.gain > route.gain) route = std::move(longer);
    }
    return route;
  }

  void insert_cheaply(Draft& route, Side side, std::int32_t site) const {
    std::vector<std::int32_t>& stops = route.sides[side];
    if (std::ranges::count(stops, site) + std::ranges::count(route.sides[other(side)], site) > 0) return;
    const auto hop = [&](std::int32_t from, std::int32_t to) {
      return metres(cover_.sites()[from], cover_.sites()[to]);
    };
    const auto extra_metres = [&](std::size_t place) {
      const std::int32_t inner = place == 0 ? route.sides[other(side)][0] : stops[place - 1];
      return hop(inner, site) +
             (place == stops.size() ? 0 : hop(site, stops[place]) - hop(inner, stops[place]));
    };
    const std::size_t place =
        std::ranges::min(std::views::iota(std::size_t{0}, stops.size() + 1), {}, extra_metres);
    stops.insert(stops.begin() + place, site);
  }

  /// False if no rider is left to serve.
  bool add_batch(std::size_t count, std::size_t batch, std::vector<Draft> candidates,
                 std::vector<Draft>& routes) {
    reopen(routes);
    for (Draft& candidate : candidates) search_.served(candidate);
    const std::vector<Draft> pairs = seeds(kSeedsPerRoute * batch);
    candidates.insert(candidates.end(), pairs.begin(), pairs.end());
    const auto grow = [&](std::size_t i) {
      return std::vector{with_pairs(sketched(candidates[i], kGrowingTurns), pairs)};
    };
    std::vector<Draft> grown;
    for (std::vector<Draft>& one : share_out_(candidates.size(), grow)) grown.push_back(std::move(one[0]));
    const std::size_t before = routes.size();
    pick(std::move(grown), count, true, routes);
    return routes.size() > before;
  }

  /// Lazy greedy set cover: a gain can only fall, so only the best candidate need be counted again.
  void pick(std::vector<Draft> candidates, std::size_t count, bool mend, std::vector<Draft>& routes) {
    const auto key = [](const Draft& route) { return std::tie(route.gain, route.sides); };
    const auto worse = [&](const Draft& a, const Draft& b) { return key(a) < key(b); };
    std::ranges::make_heap(candidates, worse);
    for (const std::size_t end = routes.size() + count; routes.size() < end && !candidates.empty();) {
      std::ranges::pop_heap(candidates, worse);
      Draft& best = candidates.back();
      const std::int64_t hoped = best.gain;
      const std::span<const Reach> served = search_.served(best);
      if (best.gain >= hoped || best.gain == 0) {
        take(served);
        if (best.gain > 0) routes.push_back(std::move(best));
        candidates.pop_back();
        continue;
      }
      // Mending pays only for a route that has lost some of its riders, but not most.
      if (mend && 2 * best.gain > hoped && 10 * best.gain < 9 * hoped) best = sketched(best, kMendingTurns);
      std::ranges::push_heap(candidates, worse);
    }
  }

  /// In the order of what each adds, without those that add nothing.
  std::vector<Draft> ranked(std::vector<Draft> routes) {
    std::vector<Draft> result;
    reopen(result);
    for (Draft& route : routes) search_.served(route);
    pick(std::move(routes), count_, false, result);
    return result;
  }

  /// Improves each route in turn for the riders that all the others leave.
  std::vector<Draft> refined(std::vector<Draft> routes) {
    const std::vector<Mask> all_open(cover_.open.size(), kAllOpen);
    std::vector<std::array<std::uint8_t, kGuesses>> routes_at(all_open.size());
    std::vector<Mask> open = all_open;
    const auto count = [&](Draft& route, int step) {
      cover_.open = all_open;
      for (const auto [flow, mask] : search_.served(route)) {
        open[flow] = 0;
        for (int guess = 0; guess < kGuesses; ++guess) {
          routes_at[flow][guess] += step * (mask >> guess & 1);
          open[flow] |= (routes_at[flow][guess] == 0 ? 1 : 0) << guess;
        }
      }
      cover_.open = open;
    };
    for (Draft& route : routes) count(route, 1);
    for (Draft& route : routes) {
      count(route, -1);
      route = search_.improve(route, kMendingTurns);
      count(route, 1);
    }
    return ranked(std::move(routes));
  }

  Cover cover_;
  RouteSearch search_;
  std::size_t stride_;
  std::vector<CommuteFlow> sketch_flows_;
  Cover sketch_;
  RouteSearch sketcher_;
  std::size_t count_;
  const ShareDrafts& share_out_;
};

}  // namespace

double Proposal::riders() const {
  std::int64_t gain = 0;
  for (const Draft& route : routes) gain += route.gain;
  return static_cast<double>(gain) / kGuesses;
}

const Proposal& Design::best_tree() const { return *std::ranges::max_element(trees, {}, &Proposal::riders); }

Design design_routes(std::span<const CommuteFlow> flows, std::span<const Point> sites,
                     const RouteSettings& settings, const ShareDrafts& share_out) {
  Design design{.trees = std::vector<Proposal>(Design::kLambdas.size())};
  if (flows.empty() || sites.empty()) return design;
  Designer designer(flows, sites, settings, share_out);
  design.top_pairs = designer.top_pairs();
  const FuzzyTree tree = tree_of(designer.sketch_flows(), settings);
  const auto cut = [&](std::size_t i) { return designer.typical_routes(tree.cut(Design::kLambdas[i])); };
  std::ranges::transform(share_out(design.trees.size(), cut), design.trees.begin(),
                         [](const std::vector<Draft>& routes) { return Proposal{routes}; });
  design.cover = designer.cover(design.best_tree().routes);
  return design;
}

}  // namespace fareflow::bus
