#include "engine/models.hpp"
#include "engine/stage.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/saved.hpp"
#include "stages/rail/settings.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class Residence : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "residence",
            .about = "Finds where each passenger lives in each year.",
            .visits = {kPassengers},
            .needs = {from_stage("tickets")},
            .uses = {from_stage("residence_forest")},
            .settings =
                residence_settings(saved_.settings) +
                Settings{path_setting("model", model_from_,
                                      "Results of a run with residence_labels, whose model is then used.")},
            .tables = {{"residence",
                        "A row for each passenger and year with a ticket.",
                        {person("passenger"), small("year"), name<City>("city"),
                         fraction("confidence", "the probability that the city is right")}},
                       {"passenger_facts",
                        "What else was known, for the passengers of whom anything was.",
                        {person("passenger"), name<City>("native_city"), small("birth_year")}},
                       {"previous_residence",
                        "The homes that came from `previous`.",
                        {person("passenger"), small("year"),
                         name<City>("city", "empty if this run has no such city"), fraction("confidence")}}}};
  }

  void begin(Context& context) override {
    if (!model_from_.empty()) {
      saved_.model = load_model<SavedResidence>(model_from_, "residence").model;
      if (!saved_.model.trained())
        throw InputError("residence.model: the run of " + model_from_ +
                         " had no residence_labels to train on");
    } else if (const auto* trained = context.find<rail::ResidenceModel>()) {
      saved_.model = *trained;
    }
    save_model(context, saved_);
    batch_.emplace(context.get<rail::Context>(), saved_.settings, saved_.model);
  }

  void visit(Bucket& bucket) override {
    const Histories& histories = bucket.get<Histories>();
    const std::size_t people = bucket.people().size();
    batch_->clear();
    for (std::size_t person = 0; person < people; ++person)
      batch_->add(histories.tickets[person], histories.passengers[person]);
    batch_->decide();
    homes_.clear();
    for (std::size_t person = 0; person < people; ++person) homes_.add(batch_->homes(person));
    bucket.provide(homes_);
    if (bucket.writing()) write(bucket, histories);
  }

 private:
  void write(const Bucket& bucket, const Histories& histories) const {
    const DayRange period = bucket.context().job().period;
    const int first_year = year_of(period.first), last_year = year_of(period.last);
    store::Table &homes = bucket.table("residence"), &facts = bucket.table("passenger_facts"),
                 &previous = bucket.table("previous_residence");
    for (std::size_t person = 0; person < homes_.people(); ++person) {
      if (homes_[person].empty()) continue;
      for (const rail::Residence& home : homes_[person]) {
        if (home.year >= first_year && home.year <= last_year)
          homes.add(person, home.year, home.city, home.confidence);
      }
      const auto& [native, birth_year, before] = histories.passengers[person];
      if (native != City::none || birth_year != 0)
        facts.add(person, native, birth_year != 0 ? birth_year : kMissing);
      if (before.year != 0) previous.add(person, before.year, before.city, before.confidence);
    }
  }

  std::string model_from_;
  SavedResidence saved_;
  std::optional<rail::ResidenceBatch> batch_;
  Residences homes_;
};

}  // namespace

std::unique_ptr<Stage> residence() { return std::make_unique<Residence>(); }

}  // namespace fareflow::stages
