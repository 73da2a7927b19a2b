#include "bus/routes/roadway.hpp"

#include <algorithm>

namespace fareflow::bus {
namespace {

std::vector<network::RoadPiece> hops_of_lines(const StopMap& map, double speed_kmh) {
  std::vector<network::RoadPiece> hops;
  for (const LineStop stop : map.bus_stops().stops()) {
    if (map.after(stop).size() == 0) continue;
    const auto position = [&](LineStop at) { return map[map.centre(map.group(at))].position; };
    hops.push_back({.from = position(stop),
                    .to = position(static_cast<LineStop>(map.after(stop).first)),
                    .oneway = true,
                    .metres_per_second = static_cast<float>(speed_kmh / 3.6)});
  }
  return hops;
}

/// A bus may halt at any stop of the group that is near its central one, so that it need not go round the
/// block to reach the other carriageway.
std::vector<network::Kerb> kerbs_of_groups(const StopMap& map, const network::RoadGraph& graph,
                                           const DrivingSettings& settings) {
  std::vector<Point> points;
  std::vector<std::size_t> group_of;
  points.reserve(map.groups());
  for (std::size_t group = 0; group < map.groups(); ++group)
    points.push_back(map.point(map.centre(static_cast<Group>(group))));
  for (const LineStop stop : map.bus_stops().stops()) {
    const float away = metres(map.point(stop), points[index(map.group(stop))]);
    if (away == 0 || away > settings.across_metres) continue;
    points.push_back(map.point(stop));
    group_of.push_back(index(map.group(stop)));
  }
  std::vector<network::Kerb> kerbs = network::find_kerbs(graph, points, settings.kerb_metres);
  for (std::size_t i = 0; i < group_of.size(); ++i) {
    network::Kerb& main = kerbs[group_of[i]];
    const network::Kerb& other = kerbs[map.groups() + i];
    if (main.passings.empty() || other.metres > settings.across_metres / 2) continue;
    for (const network::Passing& passing : other.passings) {
      if (std::ranges::count(main.passings, passing.arc, &network::Passing::arc) == 0)
        main.passings.push_back(passing);
    }
  }
  kerbs.resize(map.groups());
  return kerbs;
}

}  // namespace

Roadway::Roadway(const StopMap& map, std::vector<network::RoadPiece> roads, const DrivingSettings& driving)
    : settings(driving) {
  const auto lay = [&](std::vector<network::RoadPiece> pieces) {
    graph = network::RoadGraph(std::move(pieces), map.plane());
    kerbs = kerbs_of_groups(map, graph, settings);
    return std::ranges::any_of(kerbs, [](const network::Kerb& kerb) { return !kerb.passings.empty(); });
  };
  if (lay(std::move(roads))) {
    streets = network::find_streets(graph, settings.streets);
  } else {
    ground = lay(hops_of_lines(map, settings.speed_kmh)) ? Ground::bus_lines : Ground::straight_lines;
  }
  // The corners between the hops of lines are not those of the streets, so they cost nothing.
  turns = network::TurnGraph(graph, ground == Ground::roads ? settings.turns : network::TurnCosts{0, 0});
}

std::vector<Seconds> running_times(std::span<const Leg> legs, Seconds dwell_seconds) {
  std::vector<Seconds> times{0};
  for (const Leg& leg : legs)
    times.push_back(times.back() + (times.size() > 1 ? dwell_seconds : 0) +
                    std::max(std::lround(leg.way.seconds), 1L));
  return times;
}

Driver::Driver(const StopMap& map, const Roadway& roadway)
    : map_(map), roadway_(roadway), router_(roadway.graph, roadway.turns) {}

std::vector<const network::Kerb*> Driver::kerbs_of(std::span<const Group> stops) const {
  std::vector<const network::Kerb*> kerbs;
  for (const Group stop : stops) kerbs.push_back(&roadway_.kerbs[index(stop)]);
  return kerbs;
}

std::vector<Leg> Driver::drive(std::span<const Group> stops) {
  std::vector<Leg> legs;
  while (legs.size() + 1 < stops.size()) {
    const std::span<const Group> rest = stops.subspan(legs.size());
    const std::size_t on_roads =
        std::ranges::find_if_not(rest, [&](Group stop) { return roadway_.has_kerb(stop); }) - rest.begin();
    if (on_roads < 2) {
      const Position from = map_[map_.centre(rest[0])].position, to = map_[map_.centre(rest[1])].position;
      const double length = distance_metres(from, to) * roadway_.settings.detour;
      const double seconds = length * 3.6 / roadway_.settings.speed_kmh;
      legs.push_back({{{}, static_cast<float>(length), static_cast<float>(seconds)}, {from, to}});
      continue;
    }
    for (network::Way& way : router_.run_past(kerbs_of(rest.first(on_roads)))) {
      Leg& leg = legs.emplace_back(std::move(way));
      for (const network::Stretch& stretch : leg.way.stretches)
        append_course(roadway_.graph, stretch, leg.course);
    }
  }
  return legs;
}

RoundTrip Driver::drive_both_ways(std::vector<Group> stops) {
  std::vector<Leg> morning = drive(stops);
  std::ranges::reverse(stops);
  return {std::move(morning), drive(stops)};
}

std::vector<float> Driver::metres_from(Group from, std::span<const Group> to) {
  std::vector<float> lengths;
  for (const network::Way& way : router_.ways_from(roadway_.kerbs[index(from)], kerbs_of(to)))
    lengths.push_back(way.metres);
  return lengths;
}

}  // namespace fareflow::bus
