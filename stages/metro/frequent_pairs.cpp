#include "engine/stage.hpp"
#include "metro/patterns/frequent_legs.hpp"
#include "stages/metro/day_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class FrequentPairs : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "frequent_pairs",
        .about = "Finds where most riders board and alight on each line, by direction and period.",
        .needs = {from_stage("itemsets"), from_stage("network"), from_stage("line_legs")},
        .settings = {setting("min_support", settings_.min_support,
                             "The least share of the line's trips in that direction and period.", kShare),
                     setting("min_trips", settings_.min_trips, "Rarer pairs are never listed.", kPositive)},
        .tables = {{"frequent_pairs",
                    "A row for each line, direction, period of entry and frequent pair; the commonest first.",
                    {name<Line>("line"), direction_column(), column::clock("start"), column::clock("end"),
                     name<Station>("from_station"), name<Station>("to_station"),
                     real("trips", "a trip near the period's edge counts in part"),
                     fraction("support", "of the line's trips in that direction and period"),
                     fraction("confidence", "of those of them that board there")}}}};
  }

  void run(Context& context) override {
    const auto& legs = context.get<metro::LineLegs>();
    const auto& periods = context.get<metro::Periods>();
    const SparseCounts& items = context.get<Apriori>().item_counts();
    for (const auto& [leg, period, trips, support, confidence] :
         frequent_legs(legs, periods.count(), items, settings_)) {
      const metro::Service& service = legs.services()[leg->service];
      context.table("frequent_pairs")
          .add(service.line, service.direction, periods.start(period), periods.end(period), leg->board,
               leg->alight, trips, support, confidence);
    }
  }

 private:
  metro::FrequentLegSettings settings_;
};

}  // namespace

std::unique_ptr<Stage> frequent_pairs() { return std::make_unique<FrequentPairs>(); }

}  // namespace fareflow::stages
