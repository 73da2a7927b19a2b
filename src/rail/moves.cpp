#include "rail/moves.hpp"

namespace fareflow::rail {

std::vector<CityDemand> project_demand(const Migration& migration) {
  std::map<std::string, CityDemand> cities;
  for (const auto& [city, now] : migration.residents)
    cities[city] = {.now = now, .next_residents = static_cast<double>(now.people)};
  std::map<std::string, std::int64_t> followed_from;
  for (const auto& [homes, people] : migration.followed) followed_from[homes.first] += people;
  for (const auto& [homes, people] : migration.followed) {
    if (homes.first == homes.second) continue;
    CityDemand &from = cities[homes.first], &to = cities[homes.second];
    from.moved_out += people;
    to.moved_in += people;
    const double movers = static_cast<double>(from.now.people) * static_cast<double>(people) /
                          static_cast<double>(followed_from[homes.first]);
    from.next_residents -= movers;
    to.next_residents += movers;
  }
  std::vector<CityDemand> demand;
  for (auto& [name, city] : cities) {
    city.city = name;
    if (city.now.people > 0)
      city.next_tickets =
          city.next_residents * static_cast<double>(city.now.tickets) / static_cast<double>(city.now.people);
    demand.push_back(city);
  }
  return demand;
}

}  // namespace fareflow::rail
