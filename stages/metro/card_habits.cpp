#include "engine/stage.hpp"
#include "metro/patterns/trip_items.hpp"
#include "stages/metro/day_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class CardHabits : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "card_habits",
            .about = "Finds the trips that each card makes on many of its days.",
            .visits = {kCards},
            .needs = {from_stage("baskets")},
            .settings = {setting("min_days", settings_.min_days, "A habit shows on at least this many days.",
                                 kPositive),
                         setting("min_share", settings_.min_share,
                                 "And on this share of the days on which the card travels.", kShare)},
            .tables = {{"card_habits",
                        "A row for each card and habitual pair of stations with its period.",
                        {person("card"), column::clock("start"), column::clock("end"),
                         name<Station>("origin"), name<Station>("destination"),
                         fraction("days", "a trip near the period's edge counts in part"),
                         fraction("share", "of the card's days")}}}};
  }

  void visit(Bucket& bucket) override {
    const auto& [baskets, starts] = bucket.get<CardBaskets>();
    const auto& periods = bucket.context().get<metro::Periods>();
    const Trips& trips = bucket.get<Trips>();
    store::Table& table = bucket.table("card_habits");
    for (std::size_t card = 0; card + 1 < starts.size(); ++card) {
      if (!std::ranges::all_of(trips[card], &Trip::personal)) continue;
      for (const auto& [trip, days] : finder_.find(baskets, starts[card], starts[card + 1], settings_)) {
        table.add(card, periods.start(trip.period), periods.end(trip.period), trip.origin, trip.destination,
                  days, days / (starts[card + 1] - starts[card]));
      }
    }
  }

 private:
  metro::HabitSettings settings_;
  metro::HabitFinder finder_;
};

}  // namespace

std::unique_ptr<Stage> card_habits() { return std::make_unique<CardHabits>(); }

}  // namespace fareflow::stages
