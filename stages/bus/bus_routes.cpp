#include <fmt/format.h>

#include "bus/routes/timetable.hpp"
#include "engine/shapes.hpp"
#include "stages/bus/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

using Riderships = std::vector<bus::Ridership>;

class BusRoutes : public ReduceStage<Riderships> {
 public:
  Declaration declare() override {
    using namespace column;
    const Column route = small("route"), service = choice("service", {"morning", "evening"});
    return {.name = "bus_routes",
            .about = "Counts each custom route's riders, and gives it buses, timetables and a course.",
            .visits = {kCards},
            .needs = {from_stage("bus_route_riders")},
            .settings = {setting("seats", seats_, "In a bus. A full route gets more buses.", kFromOne),
                         duration("working_hours", working_seconds_, kHour,
                                  "From the morning's run to the evening's, if no rider is seen one way.")},
            .tables = {
                {"bus_routes",
                 "A row for each stop of each route's morning service.",
                 {route, small("sequence"), name<Station>("station"), real("lat"), real("lon"),
                  column::clock("time", "of the first bus"), integer("boardings", "on all its buses"),
                  integer("alightings"), integer("group", "of `stop_groups`")}},
                {"bus_route_summary",
                 "A row for each route. Lengths and times are those of the morning.",
                 {route, integer("riders"), integer("buses"), real("metres"), real("minutes"),
                  real("minutes_saved", "by a rider on average, from stop to stop, against today's journey"),
                  real("minutes_shifted", "between the arrival that a rider has today and that of their bus"),
                  integer("street_changes", "how often it leaves a street of the dual graph"),
                  choice("runs_on", bus::kGroundNames)}},
                {"bus_timetables",
                 "A row for each route, service, bus and stop.",
                 {route, service, integer("bus"), small("sequence"), name<Station>("station"), real("lat"),
                  real("lon"), column::clock("time")}},
                {"bus_route_shapes",
                 "A row for each point of each route's course.",
                 {route, service, integer("point"), real("lat"), real("lon")}},
                {"bus_route_streets",
                 "A row for each street that a route follows, in order. Empty without `roads`.",
                 {route, service, integer("order"), integer("street"), text("name"), real("metres")}},
                {"bus_calendar",
                 "A row for each weekday off and each weekend day that is worked, from the records' first "
                 "day on.",
                 {date("date"), choice("runs", {"no", "yes"})}}}};
  }

  void begin(Context& context) override {
    const auto& roadway = context.get<bus::Roadway>();
    for (const bus::Route& route : context.get<RoutePlan>().routes)
      services_.emplace_back(route, roadway.settings.dwell_seconds);
  }

  Riderships start(Context& /*context*/) override { return Riderships(services_.size()); }

  void add(Bucket& bucket, Riderships& routes) override {
    const Seconds day_start = bucket.context().job().service_day_start;
    for (const auto& [commute, seat] : bucket.get<Seats>())
      routes[seat.route].add(commute, seat, services_[seat.route], day_start);
  }

  void merge(Riderships& into, Riderships from) override {
    for (std::size_t route = 0; route < into.size(); ++route) into[route].add(from[route]);
  }

  void finish(Context& context, Riderships routes) override {
    std::int64_t riders = 0, buses = 0;
    for (std::size_t route = 0; route < routes.size(); ++route) {
      write_route(context, route + 1, services_[route], routes[route]);
      riders += routes[route].riders;
      buses += buses_for(routes[route]);
    }
    write_calendar(context);
    context.note(fmt::format("{} routes serve {} commuters with {} buses", routes.size(), riders, buses));
  }

 private:
  static void write_calendar(Context& context) {
    const Day end = new_year(kLastYear + 1);
    for (Day day = context.reported({"taps", "trips"}).first; day < end; ++day) {
      const bool worked = context.calendar().is_workday(day);
      if (worked != (weekday_of(day) < 5)) context.table("bus_calendar").add(day, worked);
    }
  }

  std::int64_t buses_for(const bus::Ridership& riders) const { return (riders.riders + seats_ - 1) / seats_; }

  std::array<bus::Departures, 2> departures(const bus::Ridership& riders,
                                            const bus::RouteSettings& settings) const {
    const std::int64_t buses = buses_for(riders);
    const bus::Departures known = bus::plan_departures(riders.wishes[bus::kEvening], 1, 0);
    const Seconds early = std::max(known.starts[0] - working_seconds_, settings.morning_from);
    const bus::Departures morning = bus::plan_departures(riders.wishes[bus::kMorning], buses, early);
    return {morning,
            bus::plan_departures(riders.wishes[bus::kEvening], buses, morning.starts[0] + working_seconds_)};
  }

  void write_route(Context& context, std::size_t route, const bus::Services& services,
                   const bus::Ridership& riders) const {
    const auto& map = context.get<bus::StopMap>();
    const auto& roadway = context.get<bus::Roadway>();
    const auto plans = departures(riders, context.get<RoutePlan>().settings);
    store::Table& timetables = context.table("bus_timetables");
    for (const bus::Service service : {bus::kMorning, bus::kEvening}) {
      for (std::size_t run = 0; run < plans[service].starts.size(); ++run) {
        for (std::size_t i = 0; i < services.stops[service].size(); ++i) {
          const bus::Group group = services.stops[service][i];
          const bus::StopRecord& stop = map[map.centre(group)];
          const Seconds time = plans[service].starts[run] + services.times[service][i];
          timetables.add(route, service, run + 1, i + 1, stop.station, stop.position.lat, stop.position.lon,
                         time);
          if (service != bus::kMorning || run > 0) continue;
          context.table("bus_routes")
              .add(route, i + 1, stop.station, stop.position.lat, stop.position.lon, time,
                   riders.boardings[i], riders.alightings[i], index(group) + 1);
        }
      }
      write_course(context, route, service, services.legs[service]);
    }

    double length = 0;
    for (const bus::Leg& leg : services.legs[bus::kMorning]) length += leg.way.metres;
    const auto streets = std::ssize(bus::streets_used(services.legs[bus::kMorning], roadway.streets));
    context.table("bus_route_summary")
        .add(route, riders.riders, buses_for(riders), rounded_to(length, 1),
             rounded_to(services.times[bus::kMorning].back() / 60.0, 10),
             riders.timed == 0 ? kNoNumber : rounded_to(riders.saved_seconds / 60.0 / riders.timed, 10),
             rounded_to(plans[bus::kMorning].shifted_minutes, 10), streets == 0 ? kMissing : streets - 1,
             roadway.ground);
  }

  static void write_course(Context& context, std::size_t route, bus::Service service,
                           std::span<const bus::Leg> legs) {
    store::Table& shapes = context.table("bus_route_shapes");
    Position before;
    for (std::size_t number = 0; const bus::Leg& leg : legs) {
      for (const Position at : leg.course) {
        if (at.lat != before.lat || at.lon != before.lon)
          shapes.add(route, service, ++number, at.lat, at.lon);
        before = at;
      }
    }
    const network::StreetGraph& dual = context.get<bus::Roadway>().streets;
    for (std::size_t order = 0; const auto [street, length] : bus::streets_used(legs, dual)) {
      context.table("bus_route_streets")
          .add(route, service, ++order, street + 1, context.get<RoadNames>().of(dual.streets[street].name),
               rounded_to(length, 1));
    }
  }

  int seats_ = 45;
  Seconds working_seconds_ = 10 * kHour;
  std::vector<bus::Services> services_;
};

}  // namespace

std::unique_ptr<Stage> bus_routes() { return std::make_unique<BusRoutes>(); }

}  // namespace fareflow::stages
