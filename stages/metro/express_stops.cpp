#include <set>

#include "engine/shapes.hpp"
#include "metro/patterns/express.hpp"
#include "stages/metro/day_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class ExpressStops : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "express_stops",
        .about = "Proposes where each line's express trains should stop, and how many of them to run.",
        .needs = {from_stage("network"), from_stage("day_samples")},
        .settings = {setting("stop_seconds", settings_.stop_seconds, "What passing a station saves."),
                     setting("overtake_seconds", settings_.overtake_seconds,
                             "What a local train loses when an express passes it."),
                     setting("max_locals", settings_.max_locals, "The most local trains to one express.",
                             {1, 20}),
                     setting("max_expresses", settings_.max_expresses,
                             "The most expresses to one local train.", {1, 20})},
        .tables = {
            {"express_stops",
             "A row for each station of each line, in order, under the line's best plan.",
             {name<Line>("line"), small("order", "along the line"), name<Station>("station"),
              small("stop", "1 if the express stops"),
              real("passengers", "who board or alight on a working day"),
              small("expresses", "0 if the line is better off without"), small("locals"),
              real("net_minutes", "of the whole plan")}},
            {"express_plans",
             "The best stops' effect on a working day, for each line and ratio; a line's best plan first.",
             {name<Line>("line"), small("expresses"), small("locals"), small("stops"), small("stations"),
              real("minutes_saved"), real("minutes_lost"), real("net_minutes"), real("passengers_gaining"),
              real("passengers_losing")}}}};
  }

  void run(Context& context) override {
    const auto& book = context.get<metro::DayBook>();
    const auto& graph = context.get<network::MetroGraph>();
    std::vector<Day> days = book.ledgers.legs.full_days();
    const auto worked = [&](Day day) { return context.calendar().is_workday(day); };
    if (std::ranges::any_of(days, worked)) std::erase_if(days, std::not_fn(worked));
    const std::vector<double> passengers = book.mean_leg_passengers(days);

    std::set<Line> lines;
    for (const metro::Service& service : book.legs().services()) lines.insert(service.line);
    const auto demand_of = [&](Line line) { return express_line(graph, book.legs(), line, passengers); };
    const auto all_plans = spread(context, lines.size(), [&](std::size_t i) {
      return propose_express(demand_of(*std::next(lines.begin(), i)), settings_);
    });
    for (std::size_t number = 0; const Line line : lines) {
      const std::vector<metro::ExpressPlan>& plans = all_plans[number++];
      if (plans.empty()) continue;
      for (const metro::ExpressPlan& plan : plans) {
        context.table("express_plans")
            .add(line, plan.expresses, plan.locals, std::ranges::count(plan.stops, true), plan.stops.size(),
                 plan.minutes_saved, plan.minutes_lost, plan.net_minutes(), plan.passengers_gaining,
                 plan.passengers_losing);
      }
      metro::ExpressPlan best = plans.front();
      if (best.net_minutes() <= 0)
        best = {.expresses = 0, .locals = 1, .stops = std::vector(best.stops.size(), true)};
      const std::vector<Station> stations = metro::stations_in_order(graph, line);
      const std::vector<double> users = demand_of(line).passengers_by_station();
      for (std::size_t i = 0; i < stations.size(); ++i) {
        context.table("express_stops")
            .add(line, i + 1, stations[i], best.stops[i], users[i], best.expresses, best.locals,
                 best.net_minutes());
      }
    }
  }

 private:
  metro::ExpressSettings settings_;
};

}  // namespace

std::unique_ptr<Stage> express_stops() { return std::make_unique<ExpressStops>(); }

}  // namespace fareflow::stages
