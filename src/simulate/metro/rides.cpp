#include "simulate/metro/rides.hpp"

#include <algorithm>

namespace fareflow::simulate {
namespace {

// Minutes as they feel: walking and waiting weigh more than riding, and each change more than the last.
double felt_minutes(const network::Route& route) {
  return (route.run_seconds + 1.8 * route.walk_seconds + 1.4 * route.wait_seconds) / 60 +
         2.5 * std::pow(route.changes, 1.3);
}

}  // namespace

Rides::Rides(const MetroCity& city, std::uint64_t seed) : city_(city) {
  network::RouteFinder finder(city.graph(), kConsideredRoutes);
  for (const Station origin : city.graph().stations()) {
    finder.start_from(origin);
    for (const Station destination : city.graph().stations()) {
      add_ways(origin, destination, finder.routes_to(destination), seed);
    }
  }
}

// A logit, with a liking for each route that nothing in the files explains. A minute matters less on a long
// trip.
void Rides::add_ways(Station origin, Station destination, std::span<const network::Route> routes,
                     std::uint64_t seed) {
  constexpr double kLikingMinutes = 1.2;
  Random random(seed, "route likings", first_ways_.size());
  first_ways_.push_back(static_cast<std::uint32_t>(ways_.size()));
  const double gate_seconds = city_.stop(origin).gate_seconds + city_.stop(destination).gate_seconds;
  double total = 0;
  for (const network::Route& route : routes) {
    const double best_minutes = felt_minutes(routes.front());
    const double extra_minutes =
        felt_minutes(route) - best_minutes + random.uniform(-kLikingMinutes, kLikingMinutes);
    const double weight = std::exp(-extra_minutes / (1.5 + 0.04 * best_minutes));
    total += weight;
    ways_.push_back({static_cast<float>(weight), static_cast<float>(route.run_seconds),
                     static_cast<float>(route.walk_seconds + gate_seconds),
                     static_cast<std::uint16_t>(route.changes + 1),
                     static_cast<std::uint32_t>(boardings_.size())});
    network::for_each_leg(city_.graph(), route, [&](const network::Leg& leg) {
      boardings_.push_back(
          {leg.board, static_cast<float>(city_.graph().section(leg.sections.front()).headway_seconds)});
    });
  }
  for (Way& way : std::span(ways_).last(routes.size())) way.share /= static_cast<float>(total);
}

std::uint32_t Rides::choose(Station origin, Station destination, Random& random) const {
  // Rounded shares may sum to a little under 1, and the draw must not pass the pair's last way.
  double left = random.uniform(0, 0.99999);
  std::uint32_t way = first_way(origin, destination);
  while ((left -= ways_[way].share) > 0) ++way;
  return way;
}

Seconds Rides::seconds(std::uint32_t way, double slowness, Random& random) const {
  double total = ways_[way].run_seconds * random.uniform(0.98, 1.04);
  total += ways_[way].walk_seconds * slowness * random.uniform(0.85, 1.15);
  for (const Boarding& boarding : boardings(way)) {
    const bool left_behind = random.chance(0.04);
    total += boarding.headway_seconds * (random.uniform() + (left_behind ? 1 : 0));
  }
  if (random.chance(0.03))
    total += std::min(random.exponential(360), 1800.0);  // waits for a friend, or gets lost
  return static_cast<Seconds>(total);
}

}  // namespace fareflow::simulate
