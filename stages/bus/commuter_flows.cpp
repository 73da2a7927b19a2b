#include "stages/bus/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class CommuterFlows : public TallyStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "commuter_flows",
        .about = "Counts the commuters between each two groups of stops.",
        .visits = {kCards},
        .needs = {from_stage("commuters")},
        .tables = {{"commuter_flows",
                    "A row for each home and workplace with a commuter, each as its group's central stop.",
                    {name<Station>("home"), name<Station>("work"), real("home_lat"), real("home_lon"),
                     real("work_lat"), real("work_lon"), integer("commuters")}}}};
  }

  TallyShape tally_shape(Context& context) override {
    map_ = &context.get<bus::StopMap>();
    const auto places = static_cast<std::int64_t>(map_->groups() + context.names().count<Station>());
    return {{places, places}};
  }

  void count(Bucket& bucket, Tally& tally) override {
    const auto place = [&](const bus::Anchor& anchor) { return map_->site_of(anchor.stop, anchor.station); };
    for (const bus::Commute& commute : bucket.get<Commutes>()) {
      if (commute.found()) tally.add({place(commute.home), place(commute.work)});
    }
  }

  void visit(Bucket& bucket) override {
    const Cells& cells = bucket.cells();
    store::Table& table = bucket.table("commuter_flows");
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const bus::StopRecord home = map_->site(cells.place(cell)[0]), work = map_->site(cells.place(cell)[1]);
      table.add(home.station, work.station, home.position.lat, home.position.lon, work.position.lat,
                work.position.lon, cells.count(cell));
    }
  }

 private:
  const bus::StopMap* map_ = nullptr;
};

}  // namespace

std::unique_ptr<Stage> commuter_flows() { return std::make_unique<CommuterFlows>(); }

}  // namespace fareflow::stages
