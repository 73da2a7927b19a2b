#include "stages/bus/placer.hpp"
#include "stages/bus/products.hpp"
#include "stages/metro/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class JourneysStage : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "journeys",
        .about = "Joins each card's bus and metro rides into journeys, by time, walk and detour.",
        .visits = {kCards},
        .needs = {from_stage("trips")},
        .uses = {from_stage("stop_groups"), from_input("stations"), from_input("network")},
        .settings = {setting("walk_metres", settings_.walk_metres,
                             "From one ride's end to the next one's start."),
                     duration("wait_minutes", settings_.wait_seconds, kMinute, "Likewise, with the walk."),
                     duration("gate_minutes", settings_.gate_seconds, kMinute,
                              "The same from one metro station's gates to another's."),
                     setting("max_detour", settings_.max_detour,
                             "The way through all changes, over the straight line.", kFromOne)},
        .tables = {
            {"journeys",
             "A row for each journey. A companion's rides make journeys of their own.",
             {person("card"), column::time("start_time"), name<Station>("origin"), column::time("end_time"),
              name<Station>("destination"), ordinal("rides"), flags("modes", {"metro", "bus"}),
              fraction("confidence", "in the destination; empty unless it was inferred")}}}};
  }

  void begin(Context& context) override {
    map_ = context.find<bus::StopMap>();
    if (map_ == nullptr) map_ = &context.provide(read_stop_map(context, {}));
  }

  void visit(Bucket& bucket) override {
    const Trips& trips = bucket.get<Trips>();
    journeys_.clear();
    for (std::size_t card = 0; card < trips.people(); ++card) {
      bus::join_rides(trips[card], *map_, settings_, journeys_.items);
      journeys_.close();
    }
    bucket.provide(journeys_);
    if (!bucket.writing()) return;

    const Context& context = bucket.context();
    const DayRange period = context.job().period;
    store::Table& table = bucket.table("journeys");
    for (std::size_t card = 0; card < journeys_.people(); ++card) {
      for (const bus::Journey& journey : journeys_[card]) {
        if (!period.contains(context.service_day(journey.known_time()))) continue;
        table.add(card, journey.start.time, journey.start.station, journey.end.time, journey.end.station,
                  journey.rides, journey.modes, journey.end.inferred ? journey.end.confidence : kNoNumber);
      }
    }
  }

 private:
  bus::JourneySettings settings_;
  const bus::StopMap* map_ = nullptr;
  Journeys journeys_;
};

}  // namespace

std::unique_ptr<Stage> journeys() { return std::make_unique<JourneysStage>(); }

}  // namespace fareflow::stages
