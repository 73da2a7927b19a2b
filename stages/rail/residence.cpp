#include "engine/stage.hpp"
#include "stages/rail/products.hpp"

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
            .settings = {duration("transfer_hours", settings_.evidence.transfer_seconds, kHour,
                                  "The longest pause that is only a change of trains."),
                         setting("close_km", settings_.evidence.close_km,
                                 "Someone may live between two cities this close.")},
            .tables = {{"residence",
                        "A row for each passenger and year with a ticket.",
                        {person("passenger"), small("year"), name<City>("city"),
                         fraction("confidence", "the probability that the city is right")}}}};
  }

  void begin(Context& context) override {
    finder_.emplace(context.get<rail::Context>(), settings_);
    first_year_ = year_of(context.job().period.first);
    last_year_ = year_of(context.job().period.last);
  }

  void visit(Bucket& bucket) override {
    const Histories& histories = bucket.get<Histories>();
    store::Table& table = bucket.table("residence");
    homes_.clear();
    for (std::size_t person = 0; person < bucket.people().size(); ++person) {
      homes_.add(finder_->find(histories.tickets[person], histories.passengers[person]));
      for (const rail::Residence& home : homes_[person]) {
        if (home.year >= first_year_ && home.year <= last_year_)
          table.add(person, home.year, home.city, home.confidence);
      }
    }
    bucket.provide(homes_);
  }

 private:
  rail::ResidenceSettings settings_;
  std::optional<rail::ResidenceFinder> finder_;
  int first_year_ = 0;
  int last_year_ = 0;
  Residences homes_;
};

}  // namespace

std::unique_ptr<Stage> residence() { return std::make_unique<Residence>(); }

}  // namespace fareflow::stages
