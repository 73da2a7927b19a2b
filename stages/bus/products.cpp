#include "stages/bus/products.hpp"

#include <map>

namespace fareflow::stages {

bus::StopMap read_stop_map(const engine::Context& context, const bus::GroupSettings& settings) {
  std::vector<bus::StopRecord> records;
  const input::Rows& stops = context.rows("bus_stops");
  const input::Column line = stops["line"], direction = stops["direction"], sequence = stops["sequence"],
                      station = stops["station"], id = stops["stop_id"], lat = stops["lat"],
                      lon = stops["lon"];
  for (std::size_t row = 0; row < stops.size; ++row) {
    if (row > 0 && stops.compare(row, row - 1) == 0) continue;
    records.push_back({Mode::bus,
                       line.code<Line>(row),
                       direction.code<Label>(row),
                       sequence[row],
                       station.code<Station>(row),
                       id.code<Stop>(row),
                       {lat.number(row), lon.number(row)}});
  }

  std::map<Station, Position> stations;
  for (const char* input : {"stations", "network"}) {
    const input::Rows& rows = context.rows(input);
    const input::Column name = rows["station"], lats = rows["lat"], lons = rows["lon"];
    for (std::size_t row = 0; row < rows.size; ++row) {
      const Position position{lats.number(row), lons.number(row)};
      if (position.known()) stations.try_emplace(name.code<Station>(row), position);
    }
  }
  for (const auto& [name, position] : stations)
    records.push_back({.mode = Mode::metro, .sequence = kMissing, .station = name, .position = position});
  return {std::move(records), settings};
}

BusPlacer::BusPlacer(const engine::Context& context)
    : map_(context.find<bus::StopMap>()),
      finder_(context.find<bus::StopFinder>()),
      calls_(context.find<bus::VehicleCalls>()) {}

bus::FoundStop BusPlacer::find(const bus::Whereabouts& record) const {
  if (finder_ == nullptr) return {};
  return calls_ != nullptr ? finder_->find(record, *calls_) : finder_->find(record);
}

void BusPlacer::place(const bus::Whereabouts& record, Tap& tap) const {
  const bus::FoundStop found = find(record);
  if (found.stop == LineStop::none) return;
  tap.stop = found.stop;
  tap.placing = found.placing;
  tap.doubt = found.doubt;
  if (tap.station != Station::none) return;
  tap.station = (*map_)[found.stop].station;
  tap.station_from_device = found.placing != Placing::tap;
}

void BusPlacer::place(Trip& trip) const {
  const bus::FoundStop entry = find({.line = trip.line, .station = trip.entry_station});
  trip.entry_stop = entry.stop;
  trip.placing = entry.placing;
  trip.doubt = entry.doubt;
  trip.exit_stop = find({.line = trip.line, .station = trip.exit_station}).stop;
  if (trip.exit_station != Station::none) trip.alighting = Alighting::tap;
}

}  // namespace fareflow::stages
