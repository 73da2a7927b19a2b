#include "engine/stage.hpp"
#include "learn/apriori.hpp"
#include "metro/patterns/trip_items.hpp"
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
        .settings = {setting("min_support", min_support_,
                             "The least share of the line's trips in that direction and period.", kShare),
                     setting("min_trips", min_trips_, "Rarer pairs are never listed.", kPositive)},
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
    Matrix degrees(periods.count(), legs.legs().size());
    for (const auto& [item, count] : context.get<Apriori>().item_counts()) {
      const auto [origin, destination, period] = metro::TripItem::of(item);
      for (const metro::LineLegs::Step& step : legs.between(origin, destination))
        degrees(period, step.leg) += count;
    }
    std::vector<double> boarding(context.names().count<Station>());
    for (const metro::Service& service : legs.services()) {
      for (int period = 0; period < periods.count(); ++period) {
        const auto trips = [&](std::int32_t leg) { return degrees(period, leg) / kFullDegree; };
        double total = 0;
        for (const Station station : service.stations) boarding[index(station)] = 0;
        for (const std::int32_t leg : service.legs) {
          total += trips(leg);
          boarding[index(legs.legs()[leg].board)] += trips(leg);
        }
        std::vector<std::int32_t> frequent = service.legs;
        std::erase_if(frequent, [&](std::int32_t leg) {
          return trips(leg) < std::max(min_trips_, min_support_ * total);
        });
        std::ranges::stable_sort(frequent, std::greater(), trips);
        for (const std::int32_t number : frequent) {
          const metro::LineLeg& leg = legs.legs()[number];
          context.table("frequent_pairs")
              .add(service.line, service.direction, periods.start(period), periods.end(period), leg.board,
                   leg.alight, trips(number), trips(number) / total,
                   trips(number) / boarding[index(leg.board)]);
        }
      }
    }
  }

 private:
  double min_support_ = 0.01;
  double min_trips_ = 10;
};

}  // namespace

std::unique_ptr<Stage> frequent_pairs() { return std::make_unique<FrequentPairs>(); }

}  // namespace fareflow::stages
