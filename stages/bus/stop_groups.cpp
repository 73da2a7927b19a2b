#include <fmt/format.h>

#include "stages/bus/placer.hpp"
#include "stages/bus/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class StopGroups : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "stop_groups",
        .about = "Joins the stop records of one place: its lines, directions, platforms and metro station.",
        .needs = {from_input("bus_stops")},
        .uses = {from_input("stations"), from_input("network")},
        .settings =
            {choice_setting("method", settings_.method, {"linkage", "dbscan"},
                            "DBSCAN alone is the paper's method, and chains along streets."),
             setting("metres", settings_.metres,
                     "Groups merge while their stops lie this near on average. For `dbscan`, its radius.",
                     {1, 1000}),
             setting("same_name_factor", settings_.same_name_factor,
                     "Stops of one name count as this many times nearer; 1 ignores names.", {1, 10}),
             setting("max_width_metres", settings_.max_width_metres, "Between any two stops of a group."),
             setting("boardings.stop_metres", placing_.max_metres, "From a tap's position to its stop."),
             duration("boardings.call_minutes", placing_.max_call_seconds, kMinute,
                      "From a vehicle's call in `vehicle_stops` to a tap at that stop.")},
        .tables = {{"stop_groups",
                    "A row for each row of `bus_stops`, and for each metro station with a position.",
                    {name<Line>("line"), name<Label>("direction"), integer("sequence"),
                     name<Station>("station"), name<Stop>("stop_id"), integer("group"),
                     choice("mode", {"metro", "bus"}), real("lat"), real("lon")}},
                   {"stop_places",
                    "A row for each group, with the name and position of its most central stop.",
                    {integer("group"), name<Station>("station"), real("lat"), real("lon"), integer("records"),
                     real("width_metres")}}}};
  }

  void run(Context& context) override {
    const bus::StopMap& map = context.provide(read_stop_map(context, settings_));
    context.provide(bus::StopFinder(map, context.names().all<Label>(), placing_));
    if (!context.writing()) return;
    store::Table& table = context.table("stop_groups");
    for (const LineStop stop : bus::StopRange{0, map.stations().end}.stops()) {
      const bus::StopRecord& record = map[stop];
      table.add(record.line, record.direction, record.sequence, record.station, record.id,
                index(map.group(stop)) + 1, record.mode, record.position.lat, record.position.lon);
    }
    for (std::size_t number = 0; number < map.groups(); ++number) {
      const auto group = static_cast<bus::Group>(number);
      const bus::StopRecord& centre = map[map.centre(group)];
      context.table("stop_places")
          .add(number + 1, centre.station, centre.position.lat, centre.position.lon,
               map.members(group).size(), rounded_to(width_metres(map, map.members(group)), 1));
    }
    context.note(fmt::format("{} stop records make {} groups", map.size(), map.groups()));
  }

 private:
  static float width_metres(const bus::StopMap& map, std::span<const int> stops) {
    float squared = 0;
    for (std::size_t i = 0; i < stops.size(); ++i) {
      for (const int other : stops.first(i))
        squared =
            std::max(squared, squared_metres(map.point(LineStop{stops[i]}), map.point(LineStop{other})));
    }
    return std::sqrt(squared);
  }

  bus::GroupSettings settings_;
  bus::PlacingSettings placing_;
};

}  // namespace

std::unique_ptr<Stage> stop_groups() { return std::make_unique<StopGroups>(); }

}  // namespace fareflow::stages
