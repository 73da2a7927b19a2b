#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fareflow::rail {

/// One year's residents and their moves since the year before. Cities go by name, as that year may have
/// been another run's.
struct Migration {
  struct Residents {
    std::int64_t people = 0, tickets = 0;
  };

  std::map<std::string, Residents> residents;
  /// People with a sure home in both years, by those two homes. Most stayed.
  std::map<std::pair<std::string, std::string>, std::int64_t> followed;
};

struct CityDemand {
  std::string city;
  Migration::Residents now;
  std::int64_t moved_in = 0, moved_out = 0;
  double next_residents = 0, next_tickets = 0;
};

/// Next year by city, if each city's residents move as its followed ones did, and then travel as much as
/// those of their new city. The number of people stays the same.
std::vector<CityDemand> project_demand(const Migration& migration);

}  // namespace fareflow::rail
