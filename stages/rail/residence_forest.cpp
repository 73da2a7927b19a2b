#include <fmt/format.h>

#include "engine/shapes.hpp"
#include "rail/residence_training.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/settings.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class ResidenceForest : public FitStage<rail::LabelledYears> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "residence_forest",
        .about = "Trains the forest that corrects homes, and validates it by person.",
        .visits = {kPassengers},
        .needs = {from_stage("tickets"), from_input("residence_labels")},
        .replaced_by = "residence.model",
        .settings = residence_settings(settings_) + forest_settings("residence", training_) +
                    label_settings("residence", labels_, training_.standard_errors),
        .tables = {{"residence_validation",
                    "Labelled years of people left out of training, by their number of tickets.",
                    {text("tickets"), integer("years"), real("without_labels", "the share of homes right"),
                     real("with_forest"), choice("used", {"without_labels", "with_forest"})}},
                   {"residence_calibration",
                    "The same years by the confidence of the method that is used.",
                    {real("confidence_from"), integer("years"), real("mean_confidence"), real("right")}},
                   {"residence_importance",
                    "What the forest relies on.",
                    {choice("feature", rail::kFeatureNames),
                     real("importance", "its share of the entropy that the splits removed")}},
                   {"residence_rules",
                    "The model restated. A year takes the first step that names a city for it.",
                    {choice("tickets", rail::kTripGroups), integer("step"), text("home"), integer("years"),
                     real("agreement", "with the model")}}}};
  }

  SampleSize sample_size() const override { return {{"residence_labels"}, labels_}; }
  void begin(Context& context) override { finder_.emplace(context.get<rail::Context>(), settings_); }

  void sample(Bucket& bucket, std::vector<rail::LabelledYears>& examples) override {
    const Histories& histories = bucket.get<Histories>();
    const BucketRows& labels = bucket.rows("residence_labels");
    rail::LabelledYears& labelled = examples.emplace_back();
    for (std::size_t person = 0; person < bucket.people().size(); ++person) {
      if (labels.starts[person] == labels.starts[person + 1]) continue;
      finder_->find(histories.tickets[person], histories.passengers[person]);
      for (const rail::TravelYear& year : finder_->evidence().years()) {
        const City home = label_of(labels, person, year.year);
        if (home == City::none) continue;
        labelled.rows.add(bucket.context().get<rail::Context>(), finder_->evidence(), year,
                          histories.tickets[person], histories.passengers[person],
                          std::numeric_limits<float>::infinity());
        labelled.homes.push_back(bucket.context().get<Cities>().meant[index(home)]);
        labelled.people.push_back(bucket.people().hashes()[person]);
      }
    }
  }

  void train(Context& context, std::vector<rail::LabelledYears> examples) override {
    rail::LabelledYears labelled;
    for (const rail::LabelledYears& more : examples) labelled.append(more);
    if (labelled.homes.empty())
      return context.note("no row of residence_labels names a passenger and year with a ticket");
    training_.seed = context.job().seed;
    rail::ResidenceTraining trained = train_residence(labelled, training_);
    context.note(fmt::format(
        "of {} labelled homes, {:.1f}% are right without labels and {:.1f}% with the forest, which is {}",
        labelled.homes.size(), 100 * trained.contest.default_accuracy(),
        100 * trained.contest.learnt_accuracy(),
        trained.model.forest.empty() ? "not clearly better and is left out" : "used"));
    report(context, trained);
    context.provide(std::move(trained.model));
  }

 private:
  /// The rows of that year, or else those of no year. `none` if there are none or they disagree.
  static City label_of(const BucketRows& labels, std::size_t person, int year) {
    const input::Column years = labels["year"], cities = labels["city"];
    for (const Value wanted : {Value{year}, kMissing}) {
      City home = City::none;
      for (std::size_t row = labels.starts[person]; row < labels.starts[person + 1]; ++row) {
        if (years[row] != wanted) continue;
        if (home != City::none && home != cities.code<City>(row)) return City::none;
        home = cities.code<City>(row);
      }
      if (home != City::none) return home;
    }
    return City::none;
  }

  static void report(Context& context, const rail::ResidenceTraining& trained) {
    const auto validate = [&](std::string_view tickets, const rail::Contest& contest) {
      context.table("residence_validation")
          .add(tickets, contest.cases(), contest.default_accuracy(), contest.learnt_accuracy(),
               !trained.model.forest.empty());
    };
    for (std::size_t group = 0; group < rail::kTripGroups.size(); ++group)
      validate(rail::kTripGroups[group], trained.by_trips[group]);
    validate("any", trained.contest);
    for (std::size_t i = 0; i < trained.bands.size(); ++i) {
      const rail::ConfidenceBand& band = trained.bands[i];
      context.table("residence_calibration")
          .add(rail::kConfidenceBands[i], band.years, band.confidence / static_cast<double>(band.years),
               share_of(band.right, band.years));
    }
    for (std::size_t i = 0; i < trained.importance.size(); ++i)
      context.table("residence_importance").add(i, trained.importance[i]);
    std::array<int, rail::kTripGroups.size()> steps{};
    for (const rail::FlowRule& rule : trained.flow) {
      context.table("residence_rules")
          .add(rule.trip_group, ++steps[rule.trip_group], rule.rule, rule.years, rule.agreement);
    }
  }

  rail::ResidenceSettings settings_;
  rail::TrainingSettings training_;
  std::int64_t labels_ = 200'000;
  std::optional<rail::ResidenceFinder> finder_;
};

}  // namespace

std::unique_ptr<Stage> residence_forest() { return std::make_unique<ResidenceForest>(); }

}  // namespace fareflow::stages
