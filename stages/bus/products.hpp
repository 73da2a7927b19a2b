#pragma once

#include <vector>

#include "bus/commuters/commuter.hpp"
#include "bus/rides/alighting.hpp"
#include "bus/rides/journeys.hpp"
#include "bus/stops/stop_finder.hpp"
#include "engine/shapes.hpp"

// What the stages from bus stops to commuters hand on. `stop_groups` provides a bus::StopMap and a
// bus::StopFinder, and `vehicle_calls` the bus::VehicleCalls.
namespace fareflow::stages {

/// From `alighting`.
struct TracingPlan {
  bus::AlightingModel model;
  bus::AlightingSettings settings;
};

/// From `journeys`, for each bucket of cards. If there are no bus stops, that stage provides a bus::StopMap
/// of the metro's stations.
using Journeys = engine::ByPerson<bus::Journey>;

/// From `commuters`, for each bucket: one for each card.
using Commutes = std::vector<bus::Commute>;

/// From `commuters`.
struct CommuteSearch {
  bus::WorkingDays days;
  bus::CommuterSettings settings;
};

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

/// A bus::ShareOut.
inline auto over_ranks(engine::Context& context) {
  return [&context](std::size_t tasks, const auto& work) { return engine::spread(context, tasks, work); };
}

/// To the nearest hundredth or the like, so that tables show no noise.
inline double rounded_to(double value, double steps_in_one) {
  return std::round(value * steps_in_one) / steps_in_one;
}

}  // namespace fareflow::stages
