#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "network/route_finder.hpp"
#include "simulate/metro/city.hpp"

namespace fareflow::simulate {

inline constexpr network::RouteSettings kConsideredRoutes{
    .max_routes = 4, .max_extra_seconds = 540, .change_seconds = 200};

/// A route as riders know it.
struct Way {
  float share = 0;
  float run_seconds = 0;
  float walk_seconds = 0;  ///< from gate to gate, with the changes
  std::uint16_t trains = 0;
  std::uint32_t first_train = 0;
};

/// A train boarded along a Way.
struct Boarding {
  Station station;
  float headway_seconds;
};

/// Which way riders go between two stations, and how long it takes them.
class Rides {
 public:
  /// The city must outlive this.
  Rides(const MetroCity& city, std::uint64_t seed);

  /// A number that stands for the chosen way.
  std::uint32_t choose(Station origin, Station destination, Random& random) const;
  /// From gate to gate, for someone whose walks take `slowness` times as long as most people's.
  Seconds seconds(std::uint32_t way, double slowness, Random& random) const;
  std::span<const Boarding> boardings(std::uint32_t way) const {
    return std::span(boardings_).subspan(ways_[way].first_train, ways_[way].trains);
  }
  double share(std::uint32_t way) const { return ways_[way].share; }
  /// A pair's ways have consecutive numbers, in the order in which a RouteFinder gives them.
  std::uint32_t first_way(Station origin, Station destination) const {
    return first_ways_[index(origin) * city_.station_count() + index(destination)];
  }

 private:
  void add_ways(Station origin, Station destination, std::span<const network::Route> routes,
                std::uint64_t seed);

  const MetroCity& city_;
  std::vector<std::uint32_t> first_ways_;  ///< by pair of stations
  std::vector<Way> ways_;
  std::vector<Boarding> boardings_;
};

}  // namespace fareflow::simulate
