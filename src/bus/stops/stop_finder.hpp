#pragma once

#include <span>
#include <string>
#include <vector>

#include "bus/stops/stop_map.hpp"
#include "bus/stops/vehicle_calls.hpp"
#include "learn/neighbours.hpp"

namespace fareflow::bus {

struct PlacingSettings {
  double max_metres = 300;                  ///< from a tap's position to its stop
  Seconds max_call_seconds = 10 * kMinute;  ///< from a vehicle's call to a tap
};

/// What a record says of where it was made. Any part may be missing.
struct Whereabouts {
  Line line = Line::none;
  Label direction = Label::none;
  Station station = Station::none;
  Stop id = Stop::none;
  Position position;
  Vehicle vehicle = Vehicle::none;
  Seconds time = kNoTime;
};

/// With Doubt::line, either the record names no line, or the map does not show its line at that stop.
struct FoundStop {
  LineStop stop = LineStop::none;
  Placing placing = Placing::none;
  Doubt doubt = Doubt::none;
};

/// Places bus taps on the lines: by the stop that they name, else their position, else their vehicle.
class StopFinder {
 public:
  /// `labels` are the names of the directions, in which `0/2` is a branch of `0`.
  StopFinder(const StopMap& map, std::span<const std::string> labels, const PlacingSettings& settings);

  FoundStop find(Whereabouts record, const VehicleCalls& calls = {}) const;

 private:
  struct Entry {
    Line line;
    Label direction;
    LineStop stop;
    bool terminus;
  };
  using Entries = std::vector<Entry>;

  bool runs(Label direction, Label asked) const {
    return direction == asked || (direction != Label::none && trunks_[index(direction)] == asked);
  }
  FoundStop by_name(const Whereabouts& record, Placing placing) const;
  FoundStop among(const Entries& entries, const Whereabouts& record, Placing placing) const;
  FoundStop by_position(const Whereabouts& record) const;
  const Call* call_at(const VehicleCalls& calls, Vehicle vehicle, Seconds time) const;

  const StopMap& map_;
  PlacingSettings settings_;
  std::vector<Label> trunks_;  ///< by direction
  std::vector<Entries> by_station_;
  std::vector<Entries> by_id_;
  Neighbours stops_;
};

}  // namespace fareflow::bus
