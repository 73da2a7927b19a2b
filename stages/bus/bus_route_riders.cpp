#include "stages/bus/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class BusRouteRiders : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "bus_route_riders",
            .about = "Gives each commuter the first custom route that serves them.",
            .visits = {kCards},
            .needs = {from_stage("route_design")},
            .tables = {{"bus_route_riders",
                        "A row for each commuter whom a route serves.",
                        {person("card"), small("route"), small("board_sequence", "in the morning"),
                         small("alight_sequence"), small("walk_metres", "at both ends together")}}}};
  }

  void begin(Context& context) override {
    const RoutePlan& plan = context.get<RoutePlan>();
    seater_.emplace(plan.routes, plan.settings);
  }

  void visit(Bucket& bucket) override {
    store::Table& table = bucket.table("bus_route_riders");
    seats_.clear();
    for (const auto& [card, commute] : bucket.context().get<RoutePlan>().commutes->of(bucket)) {
      const std::optional<bus::Seat> seat = seater_->seat(commute);
      if (!seat) continue;
      seats_.emplace_back(commute, *seat);
      table.add(card, seat->route + 1, seat->board + 1, seat->alight + 1, std::lround(seat->walk_metres));
    }
    bucket.provide(seats_);
  }

 private:
  std::optional<bus::Seater> seater_;
  Seats seats_;
};

}  // namespace

std::unique_ptr<Stage> bus_route_riders() { return std::make_unique<BusRouteRiders>(); }

}  // namespace fareflow::stages
