#include <fmt/format.h>

#include "engine/shapes.hpp"
#include "rail/ring_fit.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/settings.hpp"
#include "stages/rail/ticket_labels.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class RingDistance : public FitStage<rail::LabelledLink> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "ring_distance",
        .about = "Fits the threshold and the weights of the distance between tickets.",
        .visits = {kPassengers},
        .needs = {from_stage("residence"), from_input("ring_labels")},
        .replaced_by = "rings.model",
        .settings = ring_settings(settings_) + label_settings("rings", labels_, standard_errors_),
        .tables = {{"ring_distance",
                    "A row for each setting of the distance.",
                    {text("setting"), fraction("start"),
                     fraction("used", "the same unless the fit did clearly better on people left out")}}}};
  }

  SampleSize sample_size() const override { return {{"ring_labels"}, labels_}; }

  void begin(Context& context) override {
    settings_.method = rail::RingMethod::residence;
    finder_.emplace(context.get<rail::Context>(), settings_, true);
  }

  void sample(Bucket& bucket, std::vector<rail::LabelledLink>& examples) override {
    const Histories& histories = bucket.get<Histories>();
    const Residences& homes = bucket.get<Residences>();
    TicketLabels matcher(bucket);
    for (std::size_t person = 0; person < bucket.people().size(); ++person) {
      const auto labels = matcher.of(person, histories.tickets[person]);
      if (labels.empty()) continue;
      finder_->find(histories.tickets[person], homes[person], histories.passengers[person]);
      for (std::size_t i = 0; i + 1 < labels.size(); ++i) {
        const rail::Link& link = finder_->links()[i];
        const auto cut = labelled_cut(labels[i], labels[i + 1]);
        if (cut && link.weighed())
          examples.push_back({bucket.people().hashes()[person], link.pause_days, link.terms, *cut});
      }
    }
  }

  void train(Context& context, std::vector<rail::LabelledLink> links) override {
    if (links.empty())
      return context.note("ring_labels has no two neighbouring tickets away from home to fit to");
    const rail::RingDistance& start = settings_.distance;
    const rail::RingFit fit = fit_ring_distance(links, start, standard_errors_);
    context.note(
        fmt::format("of {} labelled pauses away from home, {:.2f}% are right as set and {:.2f}% with the "
                    "fit, which is {}",
                    links.size(), 100 * fit.contest.default_accuracy(), 100 * fit.contest.learnt_accuracy(),
                    fit.fitted ? "used" : "not clearly better and is left out"));
    store::Table& table = context.table("ring_distance");
    table.add("threshold_days", start.threshold_days, fit.distance.threshold_days);
    for (std::size_t term = 0; term < rail::kTerms; ++term) {
      table.add(fmt::format("{}_weight", rail::kTermNames[term]), start.weights[term],
                fit.distance.weights[term]);
    }
    context.provide(fit.distance);
  }

 private:
  rail::RingSettings settings_;
  std::int64_t labels_ = 1'000'000;
  double standard_errors_ = rail::TrainingSettings().standard_errors;
  std::optional<rail::RingFinder> finder_;
};

}  // namespace

std::unique_ptr<Stage> ring_distance() { return std::make_unique<RingDistance>(); }

}  // namespace fareflow::stages
