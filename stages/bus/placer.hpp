#pragma once

#include "bus/stops/stop_finder.hpp"
#include "engine/context.hpp"

// From the rows of the inputs to stops on the map.
namespace fareflow::stages {

/// The rows of `bus_stops`, and the stations that `stations` or `network` give a position.
bus::StopMap read_stop_map(const engine::Context& context, const bus::GroupSettings& settings);

/// The roles of `taps` that tell where a bus was.
struct WhereaboutsColumns {
  explicit WhereaboutsColumns(const input::Rows& of) : rows(of) {}

  bus::Whereabouts operator[](std::size_t row) const {
    return {line.code<Line>(row),
            direction.code<Label>(row),
            station.code<Station>(row),
            id.code<Stop>(row),
            {lat.number(row), lon.number(row)},
            vehicle.code<Vehicle>(row),
            time[row]};
  }

  const input::Rows& rows;
  input::Column line = rows["line"], direction = rows["direction"], station = rows["station"],
                id = rows["stop_id"], lat = rows["lat"], lon = rows["lon"], vehicle = rows["vehicle"],
                time = rows["time"];
};

/// Puts bus records on the lines, as far as the job has `bus_stops`.
class BusPlacer {
 public:
  BusPlacer() = default;
  explicit BusPlacer(const engine::Context& context);

  bus::FoundStop find(const bus::Whereabouts& record) const;
  void place(const bus::Whereabouts& record, Tap& tap) const;
  /// A ready-made trip.
  void place(Trip& trip) const;

 private:
  const bus::StopMap* map_ = nullptr;
  const bus::StopFinder* finder_ = nullptr;
  const bus::VehicleCalls* calls_ = nullptr;
};

}  // namespace fareflow::stages
