#pragma once

#include <array>
#include <vector>

#include "core/codes.hpp"
#include "core/geography.hpp"
#include "simulate/draws.hpp"
#include "simulate/rows.hpp"

namespace fareflow::simulate {

/// What draws a person to another city. Each has its own taste for size and its own dislike of distance.
enum class Pull : std::uint8_t { job, trade, sights, kin, nearness };

/// The cities and stations of the simulated railway, the same for every seed.
class Country {
 public:
  struct Stop {
    Word name;
    City city;
    Position position;
  };

  Country();

  const Word& name(City city) const { return cities_[index(city)].name; }
  const Word& name(RailStation station) const { return stations_[index(station)].name; }
  const std::vector<Stop>& stations() const { return stations_; }
  double kilometres(City from, City to) const { return link(from, to).kilometres; }
  /// A large city on the way where trains can be changed, or none.
  City junction(City from, City to) const { return link(from, to).junction; }

  /// In proportion to population.
  City any_city(Random& random) const { return City{by_population_.draw(random)}; }
  /// Never `from` itself.
  City destination(City from, Pull pull, Random& random) const {
    return City{cities_[index(from)].destinations[index(pull)].draw(random)};
  }
  /// Every city has several; the central ones are the busiest.
  RailStation station_in(City city, Random& random) const {
    const Town& town = cities_[index(city)];
    return RailStation{town.first_station + town.stations.draw(random)};
  }

 private:
  struct Town {
    Word name;
    Position position;
    double millions = 0;
    int jobs = 0;    ///< a grade from 0 to 3
    int sights = 0;  ///< likewise
    std::int32_t first_station = 0;
    Choice stations;
    std::array<Choice, 5> destinations;  ///< by Pull
  };
  struct Link {
    float kilometres = 0;
    City junction = City::none;
  };

  const Link& link(City from, City to) const { return links_[index(from) * cities_.size() + index(to)]; }
  void read_cities();
  void build_stations();
  void link_cities();
  static double attraction(const Town& town, Pull pull, double kilometres);

  std::vector<Town> cities_;
  std::vector<Stop> stations_;
  std::vector<Link> links_;
  Choice by_population_;
};

}  // namespace fareflow::simulate
