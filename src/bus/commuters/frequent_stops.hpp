#pragma once

#include <span>
#include <vector>

#include "bus/commuters/commuter.hpp"
#include "learn/apriori.hpp"
#include "metro/patterns/periods.hpp"

namespace fareflow::bus {

/// The paper's method: Apriori over a card's working days, for the largest frequent set of (stop group, fuzzy
/// period) items. Home is its first item of the day, and work the one after the longest pause.
class FrequentStops {
 public:
  FrequentStops(const StopMap& map, const WorkingDays& days, const CommuterSettings& settings);

  Commute find(std::span<const Trip> trips);

 private:
  struct Sighting {
    Item item;
    Station station;
    LineStop stop;
    Seconds clock;  ///< from the midnight before the service day
  };

  void add(Day day, Seconds time, Station station, LineStop stop);
  /// The item's middle sighting.
  Sighting usual(Item item) const;

  const StopMap& map_;
  WorkingDays days_;
  metro::Periods periods_;
  AprioriSettings mining_;
  Baskets baskets_;
  std::vector<Sighting> sightings_;
};

}  // namespace fareflow::bus
