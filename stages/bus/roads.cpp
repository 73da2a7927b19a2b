#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stages/bus/placer.hpp"
#include "stages/bus/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class Roads : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    bus::DrivingSettings& s = settings_;
    std::vector<Setting> settings{
        choice_setting("streets", s.streets.joining, {"name", "angle", "axial"},
                       "How links are joined into the streets of the dual graph."),
        setting("max_turn_degrees", s.streets.max_turn_degrees, "At a junction within a street.", {0, 180}),
        setting("axial_degrees", s.streets.axial_degrees, "Between any two links of an axial line.", {0, 90}),
        setting("kerb_metres", s.kerb_metres, "A stop further from a road gets no custom route."),
        setting("across_metres", s.across_metres,
                "A bus may halt at any stop of a group this near to its central one."),
        setting("speed_kmh", s.speed_kmh, "Between stops, where no speed or class of road is known.",
                kFromOne),
        setting("detour", s.detour, "Without roads or bus lines: a way's length over the straight line.",
                kFromOne),
        duration("dwell_seconds", s.dwell_seconds, 1, "At each stop of a custom route."),
        setting("turn_seconds", s.turns.turn_seconds, "Lost in a turn of more than 45 degrees."),
        setting("u_turn_seconds", s.turns.u_turn_seconds, "Lost in one of more than 150.")};
    const input::InputSchema& schema = input::input_schema("roads");
    const std::vector<std::string>& classes = schema.roles[schema.find("class")].choices;
    for (std::size_t i = 0; i < classes.size(); ++i)
      settings.push_back(
          setting(classes[i] + "_kmh", class_kmh_.at(i), "A bus's speed on this class.", kFromOne));
    return {
        .name = "roads",
        .about = "Builds the primal and dual graphs of the roads, and finds where each stop lies on them.",
        .needs = {from_stage("stop_groups") | from_input("stations") | from_input("network"),
                  from_input("roads") | from_input("taps") | from_input("trips")},
        .uses = {from_input("roads")},
        .settings = std::move(settings),
        .tables = {
            {"road_links",
             "The primal graph: a row for each road between two junctions. Empty without `roads`.",
             {integer("from_junction"), integer("to_junction"), real("from_lat"), real("from_lon"),
              real("to_lat"), real("to_lon"), real("metres"), choice("oneway", {"no", "yes"}),
              real("speed_kmh"), integer("street"),
              choice("connected", {"no", "yes"}, "a bus can come from and go on to most of the others")}},
            {"streets",
             "The dual graph's nodes: a row for each whole street.",
             {integer("street"), text("name"), real("metres"), integer("links"),
              integer("degree", "the other streets that it meets")}},
            {"street_crossings",
             "The dual graph's edges: a row for each two streets that meet.",
             {integer("street"), integer("other_street")}},
            {"stops_off_road",
             "A row for each group of stops that is too far from a connected road to get a custom route.",
             {integer("group"), name<Station>("station"), real("lat"), real("lon"),
              real("metres", "to the nearest such road")}}}};
  }

  void run(Context& context) override {
    const auto* grouped = context.find<bus::StopMap>();
    const bus::StopMap& map = grouped != nullptr ? *grouped : context.provide(read_stop_map(context, {}));
    RoadNames names;
    std::vector<network::RoadPiece> pieces = read_pieces(context.rows("roads"), names.sorted);
    const bus::Roadway& roadway = context.provide(bus::Roadway(map, std::move(pieces), settings_));
    if (context.writing() && roadway.ground == bus::Ground::roads) write_graphs(context, roadway, names);
    if (context.writing() && context.has("roads")) report_stops(context, map, roadway);
    if (roadway.ground != bus::Ground::roads && map.size() > 0) {
      context.note(
          fmt::format("{}, so custom routes follow {}",
                      context.has("roads") ? "no stop lies near the roads" : "there are no roads",
                      roadway.ground == bus::Ground::bus_lines
                          ? "the links of the existing bus lines"
                          : fmt::format("straight lines, with a detour factor of {}", settings_.detour)));
    }
    context.provide(std::move(names));
  }

 private:
  std::vector<network::RoadPiece> read_pieces(const input::Rows& rows,
                                              std::vector<std::string>& names) const {
    const input::Column from_lat = rows["from_lat"], from_lon = rows["from_lon"], to_lat = rows["to_lat"],
                        to_lon = rows["to_lon"], name = rows["name"], oneway = rows["oneway"],
                        speed = rows["speed_kmh"], kind = rows["class"];
    std::map<std::string_view, std::int32_t> numbers;
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (!name.text(row).empty()) numbers[name.text(row)];
    }
    for (auto& [text, number] : numbers) {
      number = static_cast<std::int32_t>(names.size());
      names.emplace_back(text);
    }
    std::vector<network::RoadPiece> pieces;
    for (std::size_t row = 0; row < rows.size; ++row) {
      const double kmh = speed.number(row) >= 1 ? speed.number(row)
                         : kind.has(row)        ? class_kmh_[kind[row]]
                                                : settings_.speed_kmh;
      pieces.push_back({{from_lat.number(row), from_lon.number(row)},
                        {to_lat.number(row), to_lon.number(row)},
                        name.text(row).empty() ? -1 : numbers[name.text(row)],
                        oneway.code(row, false),
                        static_cast<float>(kmh / 3.6)});
    }
    return pieces;
  }

  static void write_graphs(Context& context, const bus::Roadway& roadway, const RoadNames& names) {
    const network::StreetGraph& dual = roadway.streets;
    store::Table &links = context.table("road_links"), &streets = context.table("streets"),
                 &crossings = context.table("street_crossings");
    for (std::size_t number = 0; const network::Link& link : roadway.graph.links()) {
      const Position from = roadway.graph.bends(link).front().position,
                     to = roadway.graph.bends(link).back().position;
      links.add(link.from + 1, link.to + 1, from.lat, from.lon, to.lat, to.lon, rounded_to(link.metres, 10),
                link.oneway, rounded_to(link.metres_per_second * 3.6, 10), dual.street_of[number++] + 1,
                link.connected);
    }
    for (std::size_t number = 0; const network::Street& street : dual.streets)
      streets.add(++number, names.of(street.name), rounded_to(street.metres, 10), street.links,
                  street.crossings);
    for (const auto& [street, other] : dual.meetings) crossings.add(street + 1, other + 1);
    context.note(fmt::format("{} junctions, {} links and {} streets", roadway.graph.junctions(),
                             roadway.graph.links().size(), dual.streets.size()));
  }

  void report_stops(Context& context, const bus::StopMap& map, const bus::Roadway& roadway) const {
    constexpr std::size_t kExamples = 3;
    const bool on_roads = roadway.ground == bus::Ground::roads;
    std::vector<std::string_view> examples;
    std::size_t count = 0;
    for (std::size_t number = 0; number < map.groups(); ++number) {
      const auto group = static_cast<bus::Group>(number);
      if (on_roads && roadway.has_kerb(group)) continue;
      const bus::StopRecord& stop = map[map.centre(group)];
      context.table("stops_off_road")
          .add(number + 1, stop.station, stop.position.lat, stop.position.lon,
               on_roads ? rounded_to(roadway.kerbs[number].metres, 1) : kNoNumber);
      if (count++ < kExamples) examples.push_back(context.names().of(stop.station));
    }
    if (count == 0) return;
    context.note(
        fmt::format("{} of {} groups of stops lie over {} m from any connected road, such as {} (see "
                    "the table stops_off_road)",
                    count, map.groups(), settings_.kerb_metres, fmt::join(examples, ", ")));
  }

  bus::DrivingSettings settings_;
  /// In the order of the input's classes, from motorway to service.
  std::array<double, 7> class_kmh_{60, 45, 35, 30, 25, 18, 10};
};

}  // namespace

std::unique_ptr<Stage> roads() { return std::make_unique<Roads>(); }

}  // namespace fareflow::stages
