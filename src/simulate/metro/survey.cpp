#include "simulate/metro/survey.hpp"

#include <algorithm>
#include <numeric>

#include "simulate/rows.hpp"

namespace fareflow::simulate {
namespace {

constexpr std::int64_t kPilotCards = 100'000;
constexpr std::size_t kListedPairs = 4000;
constexpr double kHeldOutShare = 0.2;

// As origin * stations + destination, by the first day's trips of a fixed number of cards.
std::vector<std::size_t> busiest_pairs(const Population& population, const MetroCity& city,
                                       const Rides& rides) {
  std::vector<TrueTrip> trips;
  for (std::int64_t person = 0; person < kPilotCards; ++person) {
    add_day_of_trips(population, city, rides, person, population.days.first, trips);
  }
  std::vector<int> counts(city.station_count() * city.station_count());
  for (const TrueTrip& trip : trips)
    ++counts[index(trip.origin) * city.station_count() + index(trip.destination)];
  std::vector<std::size_t> pairs(counts.size());
  std::iota(pairs.begin(), pairs.end(), 0);
  std::ranges::stable_sort(pairs, std::greater{}, [&](std::size_t pair) { return counts[pair]; });
  pairs.resize(kListedPairs);
  std::ranges::sort(pairs);
  return pairs;
}

std::string path_of(const MetroCity& city, Station origin, const network::Route& route) {
  std::string path(city.stop(origin).name.view());
  for (const network::SectionId id : route.sections)
    path.append("|").append(city.stop(city.graph().section(id).to).name.view());
  return path;
}

}  // namespace

std::vector<TextFile> route_files(const Population& population, const MetroCity& city, const Rides& rides) {
  Rows truth("origin,destination,path,share,held_out");
  Rows survey("origin,destination,via,share");
  network::RouteFinder finder(city.graph(), kConsideredRoutes);
  Station last_origin = Station::none;
  for (const std::size_t pair : busiest_pairs(population, city, rides)) {
    const auto origin = static_cast<Station>(pair / city.station_count());
    const auto destination = static_cast<Station>(pair % city.station_count());
    if (origin != last_origin) finder.start_from(last_origin = origin);
    const auto routes = finder.routes_to(destination);
    const std::uint32_t first_way = rides.first_way(origin, destination);

    Random random(population.seed, "survey", pair);
    const bool held_out = random.chance(kHeldOutShare);
    const std::int64_t asked = held_out ? 0 : random.between(20, 80);
    std::vector<double> answers(routes.size());
    for (std::int64_t rider = 0; rider < asked; ++rider)
      ++answers[rides.choose(origin, destination, random) - first_way];

    const Word& from = city.stop(origin).name;
    const Word& to = city.stop(destination).name;
    for (std::uint32_t route = 0; route < routes.size(); ++route) {
      const std::string path = path_of(city, origin, routes[route]);
      truth.add(from, to, path, Decimal{rides.share(first_way + route), 5}, held_out ? 1 : 0);
      if (answers[route] > 0)
        survey.add(from, to, path, Decimal{answers[route] / static_cast<double>(asked), 4});
    }
  }
  return {{"true_route_shares.csv", truth.text()}, {"observed_routes.csv", survey.text()}};
}

}  // namespace fareflow::simulate
