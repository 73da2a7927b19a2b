#include "engine/stage.hpp"
#include "metro/patterns/trip_items.hpp"
#include "stages/metro/day_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class BasketsStage : public BucketStage {
 public:
  Declaration declare() override {
    return {
        .name = "baskets",
        .about = "Makes a basket of (period, origin, destination) items of each card's trips on each day.",
        .visits = {kCards},
        .updates = true,
        .needs = {from_stage("trips"), from_stage("periods")}};
  }

  void visit(Bucket& bucket) override {
    const Trips& trips = bucket.get<Trips>();
    const auto& periods = bucket.context().get<metro::Periods>();
    const DayRange days = bucket.context().job().period;
    product_.baskets.clear();
    product_.starts.assign(1, 0);
    for (std::size_t card = 0; card < trips.people(); ++card) {
      add_card_baskets(trips[card], days, periods, product_.baskets);
      product_.starts.push_back(product_.baskets.size());
    }
    bucket.provide(product_);
  }

 private:
  CardBaskets product_;
};

}  // namespace

std::unique_ptr<Stage> baskets() { return std::make_unique<BasketsStage>(); }

}  // namespace fareflow::stages
