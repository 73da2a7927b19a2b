#include "simulate/rail/country.hpp"

#include <algorithm>
#include <sstream>

namespace fareflow::simulate {
namespace {

constexpr const char* kCities =
#include "cities.txt.inc"
    ;

struct Quarter {
  const char* suffix;
  double north_degrees;
  double east_degrees;
};
constexpr Quarter kCentralStations[] = {
    {"", 0, 0}, {"东", 0, 0.08}, {"南", -0.07, 0}, {"西", 0, -0.08}, {"北", 0.07, 0}};

constexpr double kLongestDetour = 1.2;  ///< through a junction, over the direct distance

}  // namespace

Country::Country() {
  read_cities();
  build_stations();
  link_cities();
  by_population_ = Choice(cities_.size(), [&](std::size_t city) { return cities_[city].millions; });
  for (std::size_t from = 0; from < cities_.size(); ++from) {
    for (const Pull pull : {Pull::job, Pull::trade, Pull::sights, Pull::kin, Pull::nearness}) {
      cities_[from].destinations[index(pull)] = Choice(cities_.size(), [&](std::size_t to) {
        return to == from ? 0 : attraction(cities_[to], pull, links_[from * cities_.size() + to].kilometres);
      });
    }
  }
}

void Country::read_cities() {
  std::istringstream lines(kCities);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) continue;
    Town& town = cities_.emplace_back();
    std::string name;
    std::istringstream(line) >> name >> town.position.lat >> town.position.lon >> town.millions >>
        town.jobs >> town.sights;
    town.name = Word(name);
  }
}

void Country::build_stations() {
  Random random(0, "rail stations", 0);
  std::vector<std::string> names = invented_names(random);
  for (const Town& town : cities_) std::erase(names, town.name.view());

  for (Town& town : cities_) {
    const auto add = [&](const std::string& name, double north_degrees, double east_degrees) {
      stations_.push_back({Word(name),
                           static_cast<City>(&town - cities_.data()),
                           {town.position.lat + north_degrees, town.position.lon + east_degrees}});
    };
    town.first_station = static_cast<std::int32_t>(stations_.size());
    const std::size_t central = 2 + town.jobs;
    const auto rural = static_cast<std::size_t>(3 + 0.8 * town.millions);
    for (std::size_t number = 0; number < central; ++number) {
      const Quarter& quarter = kCentralStations[number];
      add(std::string(town.name.view()) + quarter.suffix, quarter.north_degrees, quarter.east_degrees);
    }
    for (std::size_t number = 0; number < rural; ++number) {
      const double north_degrees = random.uniform(-0.35, 0.35);
      add(names.back(), north_degrees, random.uniform(-0.35, 0.35));
      names.pop_back();
    }
    town.stations = Choice(central + rural, [&](std::size_t number) { return number < central ? 8 : 1; });
  }
}

void Country::link_cities() {
  std::vector<City> junctions;
  for (const Town& from : cities_) {
    if (from.jobs > 0 && from.millions >= 8) junctions.push_back(static_cast<City>(&from - cities_.data()));
    for (const Town& to : cities_) {
      links_.push_back({static_cast<float>(distance_metres(from.position, to.position) / 1000)});
    }
  }
  for (std::size_t pair = 0; pair < links_.size(); ++pair) {
    const auto from = static_cast<City>(pair / cities_.size());
    const auto to = static_cast<City>(pair % cities_.size());
    double shortest = kLongestDetour * kilometres(from, to);
    for (const City junction : junctions) {
      const double length = kilometres(from, junction) + kilometres(junction, to);
      if (junction != from && junction != to && length < shortest) {
        shortest = length;
        links_[pair].junction = junction;
      }
    }
  }
}

// Gravity models: a mass over a power of the distance.
double Country::attraction(const Town& town, Pull pull, double kilometres) {
  switch (pull) {
    case Pull::job:
      return town.millions * std::pow(3.5, town.jobs) / std::pow(kilometres + 150, 1.7);
    case Pull::trade:
      return town.millions * std::pow(2, town.jobs) / std::pow(kilometres + 80, 2.2);
    case Pull::sights:
      return std::sqrt(town.millions) * std::pow(3, town.sights) / std::pow(kilometres + 150, 2);
    case Pull::kin:
      return town.millions / std::pow(kilometres + 60, 2.4);
    case Pull::nearness:
      break;
  }
  return town.millions * (1 + town.jobs) / std::pow(kilometres + 40, 6);
}

}  // namespace fareflow::simulate
