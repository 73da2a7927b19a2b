#include "stages/bus/placer.hpp"

#include <map>

#include <fmt/format.h>

#include "core/error.hpp"
#include "stages/metro/station_positions.hpp"

namespace fareflow::stages {
namespace {

/// A number that is given twice by a slip does little harm, but two directions would interleave to a zigzag.
void refuse_mixed_directions(std::span<const bus::StopRecord> records, const Names& names) {
  std::map<std::pair<Line, Label>, std::array<int, 2>> stops;  // all, and those that repeat a number
  for (std::size_t i = 0; i < records.size(); ++i) {
    auto& [all, repeats] = stops[{records[i].line, records[i].direction}];
    repeats += all++ > 0 && records[i].sequence == records[i - 1].sequence &&
               records[i].station != records[i - 1].station;
  }
  for (const auto& [line, counts] : stops) {
    if (counts[1] < 2 || 3 * counts[1] < counts[0]) continue;
    throw InputError(
        fmt::format("bus_stops: line {} has two stops at most of its sequence numbers. Tell its directions "
                    "apart in the column `direction`",
                    names.of(line.first)));
  }
}

}  // namespace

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

  refuse_mixed_directions(records, context.names());

  for (std::int32_t code = 0; const Position position : station_positions(context)) {
    const Station name{code++};
    if (position.known())
      records.push_back({.mode = Mode::metro, .sequence = kMissing, .station = name, .position = position});
  }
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
  tap.station_derived = found.placing != Placing::tap;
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
