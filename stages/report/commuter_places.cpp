#include "stages/bus/products.hpp"
#include "stages/report/headcounts.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class ReportCommuters : public HeadcountStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_commuters",
            .about = "Counts the commuters who live and who work at each group of stops.",
            .visits = {kCards},
            .needs = {from_stage("commuters")},
            .tables = {{"report_commuters",
                        "A row for each group, as its central stop, and each end of the commute.",
                        {name<Station>("station"), real("lat"), real("lon"), choice("end", {"home", "work"}),
                         integer("commuters")}}}};
  }

  Headcounts start(Context& context) override {
    map_ = &context.get<bus::StopMap>();
    return {map_->groups() + context.names().count<Station>(), 2};
  }

  void add(Bucket& bucket, Headcounts& counts) override {
    for (const bus::Commute& commute : bucket.get<Commutes>()) {
      if (!commute.found()) continue;
      counts.next_person();
      counts.add(map_->site_of(commute.home.stop, commute.home.station), 0);
      counts.add(map_->site_of(commute.work.stop, commute.work.station), 1);
    }
  }

  void write(Context& context, const Headcounts::Entry& entry) override {
    const bus::StopRecord stop = map_->site(entry.row);
    context.table("report_commuters")
        .add(stop.station, stop.position.lat, stop.position.lon, entry.column, entry.people);
  }

 private:
  const bus::StopMap* map_ = nullptr;
};

}  // namespace

std::unique_ptr<Stage> report_commuters() { return std::make_unique<ReportCommuters>(); }

}  // namespace fareflow::stages
