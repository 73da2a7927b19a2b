#include "bus/rides/places.hpp"

#include <algorithm>

namespace fareflow::bus {

int Places::add(LineStop stop, Station station, float weight) {
  const Group group = stop == LineStop::none ? Group::none : map_.group(stop);
  auto use = std::ranges::find_if(uses_, [&](const Use& known) {
    return known.group == group && (group != Group::none || known.station == station);
  });
  if (use == uses_.end()) use = uses_.insert(use, {group, station, map_.point(stop)});
  use->weight += weight;
  use->point = use->point + (map_.point(stop) - use->point) * (weight / use->weight);
  ++use->visits;
  return static_cast<int>(use - uses_.begin());
}

// Centroid linkage. A stop that is used again tells less than a new one of where its rider comes from, so its
// weight grows as its use to the power 3/4.
void Places::settle(double metres) {
  places_.clear();
  for (Use& use : uses_) {
    use.place = static_cast<int>(places_.size());
    places_.push_back({use.point, use.station, std::sqrt(use.weight * std::sqrt(use.weight)), 1, use.visits});
  }
  for (;;) {
    auto least = static_cast<float>(metres * metres);
    int kept = -1, gone = -1;
    for (int b = 1; b < std::ssize(places_); ++b) {
      for (int a = 0; a < b; ++a) {
        const float squared = squared_metres(places_[a].centre, places_[b].centre);
        if (squared < least) std::tie(least, kept, gone) = std::tuple(squared, a, b);
      }
    }
    if (kept < 0) return;
    Place& into = places_[kept];
    const Place from = places_[gone];
    into.weight += from.weight;
    into.centre = into.centre + (from.centre - into.centre) * (from.weight / into.weight);
    into.stops += from.stops;
    into.visits += from.visits;
    places_[gone] = places_.back();
    places_.pop_back();
    for (Use& use : uses_)
      use.place = use.place == gone ? kept : use.place == std::ssize(places_) ? gone : use.place;
  }
}

}  // namespace fareflow::bus
