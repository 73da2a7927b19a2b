#include "engine/stage.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/purpose_products.hpp"
#include "stages/rail/rule_file.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class PurposeRules : public BucketStage {
 public:
  Declaration declare() override {
    return {.name = "purpose_rules",
            .about = "Works out the facts of each ring, and finds the first rule that fits them.",
            .visits = {kPassengers},
            .needs = {from_stage("chains")},
            .settings = {path_setting(
                "purposes.rules", path_,
                "A file of rules in place of the built-in ones, which are config/purposes.yaml.")}};
  }

  void begin(Context& context) override {
    rules_ = &context.provide(read_purpose_rules(path_));
    ruled_.emplace(rail::RingFacts(context.get<rail::Context>(), context.get<rail::ChainSettings>()));
  }

  void visit(Bucket& bucket) override {
    const Histories& histories = bucket.get<Histories>();
    const Rings& rings = bucket.get<Rings>();
    ruled_->facts.clear();
    for (std::size_t person = 0; person < rings.people(); ++person) {
      ruled_->facts.add(histories.tickets[person], rings[person], histories.passengers[person]);
    }
    rules_->match(ruled_->facts, ruled_->rules);
    bucket.provide(*ruled_);
  }

 private:
  std::string path_;
  const rail::PurposeRules* rules_ = nullptr;
  std::optional<RuledRings> ruled_;
};

}  // namespace

std::unique_ptr<Stage> purpose_rules() { return std::make_unique<PurposeRules>(); }

}  // namespace fareflow::stages
