#pragma once

#include <span>
#include <vector>

#include "bus/stops/stop_map.hpp"

namespace fareflow::bus {

/// An area that one card travels from, such as its home, with all the stops that serve it.
struct Place {
  Point centre;                     ///< unknown for a station that is not on the map
  Station station = Station::none;  ///< which then is the place
  float weight = 0;                 ///< of its stops
  int stops = 0;                    ///< groups of stops
  int visits = 0;
};

/// Gathers one card's stops into places. Add all stops, call settle(), and then ask.
class Places {
 public:
  explicit Places(const StopMap& map) : map_(map) {}

  void clear() { uses_.clear(); }
  /// Returns a number for place_of(). One of the two must be known.
  int add(LineStop stop, Station station, float weight = 1);
  /// Merges places as long as two lie within this distance.
  void settle(double metres);

  std::span<const Place> all() const { return places_; }
  int place_of(int use) const { return use < 0 ? -1 : uses_[use].place; }

 private:
  /// A group of stops, and how much the card uses it.
  struct Use {
    Group group;
    Station station;
    Point point;
    float weight = 0;
    int visits = 0;
    int place = -1;
  };

  const StopMap& map_;
  std::vector<Use> uses_;
  std::vector<Place> places_;
};

}  // namespace fareflow::bus
