#include "rail/chains.hpp"

#include "engine/stage.hpp"
#include "stages/rail/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class Chains : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "chains",
            .about = "Names the shape of each passenger's year.",
            .visits = {kPassengers},
            .needs = {from_stage("rings")},
            .settings = {setting("sunflower_destinations", settings_.sunflower_destinations,
                                 "The fewest in a sunflower's long ring."),
                         setting("sunflower_days", settings_.sunflower_days,
                                 "The shortest that this ring lasts.")},
            .tables = {{"chains",
                        "A row for each passenger and year in which a ring starts.",
                        {person("passenger"), small("year"), choice("type", rail::kChainTypeNames),
                         ordinal("rings")}}}};
  }

  void visit(Bucket& bucket) override {
    const DayRange period = bucket.context().job().period;
    const Rings& rings = bucket.get<Rings>();
    store::Table& table = bucket.table("chains");
    for (std::size_t person = 0; person < rings.people(); ++person) {
      std::span<const rail::Ring> reported = rings[person];
      while (!reported.empty() && day_of(reported.front().start) < period.first)
        reported = reported.subspan(1);
      while (!reported.empty() && day_of(reported.back().start) > period.last)
        reported = reported.first(reported.size() - 1);
      for_each_chain(reported, [&](std::span<const rail::Ring> chain) {
        table.add(person, chain.front().year, chain_type(chain, settings_), chain.size());
      });
    }
  }

 private:
  rail::ChainSettings settings_;
};

}  // namespace

std::unique_ptr<Stage> chains() { return std::make_unique<Chains>(); }

}  // namespace fareflow::stages
