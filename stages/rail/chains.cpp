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

  void begin(Context& context) override { context.provide(settings_); }

  void visit(Bucket& bucket) override {
    const DayRange period = bucket.context().job().period;
    const Rings& rings = bucket.get<Rings>();
    store::Table& table = bucket.table("chains");
    chains_.clear();
    for (std::size_t person = 0; person < rings.people(); ++person) {
      for_each_chain(reported(rings[person], period), [&](std::span<const rail::Ring> chain) {
        const rail::ChainType type = chain_type(chain, settings_);
        chains_.push_back({chain.front().year, type});
        table.add(person, chain.front().year, type, chain.size());
      });
    }
    bucket.provide(chains_);
  }

 private:
  rail::ChainSettings settings_;
  std::vector<Chain> chains_;
};

}  // namespace

std::unique_ptr<Stage> chains() { return std::make_unique<Chains>(); }

}  // namespace fareflow::stages
