#include "engine/models.hpp"
#include "engine/stage.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/purpose_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// Where the first trees agree this well on a ring, the others are not asked.
constexpr float kSettledShare = 0.8F;

class PurposesStage : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "purposes",
            .about = "Gives each ring a purpose: by the rules, or by a model that did better.",
            .visits = {kPassengers},
            .needs = {from_stage("purpose_rules")},
            .uses = {from_stage("purpose_model")},
            .settings = {path_setting("model", model_from_,
                                      "Results of a run with labelled purposes, whose model is then used.")},
            .tables = {{"purposes",
                        "A row for each ring that starts in the period.",
                        {person("passenger"), ordinal("ring"), choice("purpose", rail::kPurposeNames),
                         small("rule", "its place in the rule file, from 1; empty if the model decided")}}}};
  }

  void begin(Context& context) override {
    if (!model_from_.empty()) {
      load(context.names());
    } else if (const auto* trained = context.find<rail::PurposeModel>()) {
      saved_ = {true, *trained};
    }
    saved_.cities = context.names().all<City>();
    for (const rail::PurposeRule& rule : context.get<rail::PurposeRules>().all())
      saved_.rule_names.push_back(rule.name);
    save_model(context, saved_);
  }

  void visit(Bucket& bucket) override {
    const Rings& rings = bucket.get<Rings>();
    const RuledRings& ruled = bucket.get<RuledRings>();
    const auto rules = bucket.context().get<rail::PurposeRules>().all();
    purposes_.clear();
    for (const std::int32_t rule : ruled.rules) purposes_.push_back(rules[rule].purpose);
    const bool learnt = !saved_.model.forest.empty();
    if (learnt) ask_model(rings.items, ruled.facts);
    bucket.provide(purposes_);
    if (!bucket.writing()) return;

    store::Table& table = bucket.table("purposes");
    const DayRange period = bucket.context().job().period;
    for (std::size_t person = 0; person < rings.people(); ++person) {
      int number = 0;
      for (const rail::Ring& ring : reported(rings[person], period)) {
        const std::size_t place = &ring - rings.items.data();
        table.add(person, ++number, purposes_[place], learnt ? kMissing : ruled.rules[place] + 1);
      }
    }
  }

 private:
  void load(const Names& names) {
    const auto earlier = load_model<SavedPurposes>(model_from_, "purposes");
    if (!earlier.trained)
      throw InputError("purposes.model: the run of " + model_from_ + " had no labelled purposes to train on");
    saved_ = {true, earlier.model};
    saved_.model.by_destination.assign(names.count<City>(), earlier.model.overall);
    for (std::size_t then = 0; then < earlier.model.by_destination.size(); ++then) {
      const City now = names.find<City>(earlier.cities[then]);
      if (now != City::none) saved_.model.by_destination[index(now)] = earlier.model.by_destination[then];
    }
  }

  void ask_model(std::span<const rail::Ring> rings, const rail::RingFacts& facts) {
    features_.clear();
    for (std::size_t i = 0; i < rings.size(); ++i)
      saved_.model.add_features(facts.row(i), rings[i].main_destination, features_);
    const auto votes = scorer_.vote(saved_.model.forest, features_, kSettledShare);
    for (std::size_t i = 0; i < rings.size(); ++i) purposes_[i] = saved_.model.choose(votes[i], purposes_[i]);
  }

  std::string model_from_;
  SavedPurposes saved_;
  ForestScorer scorer_;
  std::vector<float> features_;
  Purposes purposes_;
};

}  // namespace

std::unique_ptr<Stage> purposes() { return std::make_unique<PurposesStage>(); }

}  // namespace fareflow::stages
