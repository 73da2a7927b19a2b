#include <fmt/format.h>

#include "engine/shapes.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/purpose_products.hpp"
#include "stages/rail/settings.hpp"
#include "stages/rail/ticket_labels.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class PurposeModel : public FitStage<rail::LabelledRing> {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "purpose_model",
            .about = "Learns purposes from labelled rings, and validates them by person against the rules.",
            .visits = {kPassengers},
            .needs = {from_stage("purpose_rules"), from_input("ring_labels")},
            .replaced_by = "purposes.model",
            .settings = forest_settings("purposes", training_) +
                        label_settings("purposes", labels_, training_.standard_errors),
            .tables = {
                {"purpose_validation",
                 "Labelled tickets of people left out of training. Purpose `any` has the accuracy and the "
                 "macro F1.",
                 {choice("method", {"rules", "model"}), choice("used", {"no", "yes"}), text("purpose"),
                  integer("tickets"), real("recall"), real("precision"), real("f1")}},
                {"purpose_importance",
                 "What the model relies on.",
                 {text("feature"), real("importance", "its share of the entropy that the splits removed")}}}};
  }

  SampleSize sample_size() const override { return {{"ring_labels"}, labels_}; }

  void sample(Bucket& bucket, std::vector<rail::LabelledRing>& examples) override {
    const Histories& histories = bucket.get<Histories>();
    const Rings& rings = bucket.get<Rings>();
    const RuledRings& ruled = bucket.get<RuledRings>();
    const auto rules = bucket.context().get<rail::PurposeRules>().all();
    TicketLabels matcher(bucket);
    for (std::size_t person = 0; person < rings.people(); ++person) {
      const auto labels = matcher.of(person, histories.tickets[person]);
      if (labels.empty()) continue;
      for (const rail::Ring& ring : rings[person]) {
        const auto purpose = commonest(labels.subspan(ring.first_ticket, ring.tickets));
        if (!purpose) continue;
        const std::size_t place = &ring - rings.items.data();
        examples.push_back({{},
                            bucket.people().hashes()[person],
                            ring.main_destination,
                            *purpose,
                            rules[ruled.rules[place]].purpose});
        std::ranges::copy(ruled.facts.row(place), examples.back().facts.begin());
      }
    }
  }

  void train(Context& context, std::vector<rail::LabelledRing> rings) override {
    if (rings.empty()) return context.note("ring_labels gives no ticket a purpose, so the rules decide");
    training_.seed = context.job().seed;
    rail::PurposeTraining trained = train_purposes(rings, context.names().count<City>(), training_);
    const bool used = !trained.model.forest.empty();
    context.note(fmt::format(
        "of {} labelled rings' tickets, {:.1f}% are right by the rules and {:.1f}% by the model, which is {}",
        rings.size(), 100 * trained.by_rules.accuracy(), 100 * trained.by_model.accuracy(),
        used ? "used" : "not clearly better and is left out"));
    validate(context.table("purpose_validation"), 0, !used, trained.by_rules);
    validate(context.table("purpose_validation"), 1, used, trained.by_model);
    for (std::size_t i = 0; i < trained.importance.size(); ++i) {
      const std::string feature =
          i < rail::kFacts ? std::string(rail::kFactNames[i])
                           : fmt::format("destination_{}_share", rail::kPurposeNames[i - rail::kFacts]);
      context.table("purpose_importance").add(feature, trained.importance[i]);
    }
    context.provide(std::move(trained.model));
  }

 private:
  static std::optional<rail::Purpose> commonest(std::span<const TicketLabel> labels) {
    std::array<int, rail::kPurposes> counts{};
    for (const TicketLabel& label : labels) {
      if (label.purpose != kMissing) ++counts[label.purpose];
    }
    const auto most = std::ranges::max_element(counts);
    return *most == 0 ? std::nullopt : std::optional(static_cast<rail::Purpose>(most - counts.begin()));
  }

  static void validate(store::Table& table, int method, bool used, const rail::Confusion& confusion) {
    std::int64_t tickets = 0;
    for (std::size_t p = 0; p < rail::kPurposes; ++p) {
      const std::int64_t right = confusion.tickets[p][p], labelled = confusion.labelled(p);
      table.add(method, used, rail::kPurposeNames[p], labelled, share_of(right, labelled),
                share_of(right, confusion.given(p)), confusion.f1(p));
      tickets += labelled;
    }
    table.add(method, used, "any", tickets, confusion.accuracy(), confusion.accuracy(), confusion.macro_f1());
  }

  rail::TrainingSettings training_;
  std::int64_t labels_ = 250'000;
};

}  // namespace

std::unique_ptr<Stage> purpose_model() { return std::make_unique<PurposeModel>(); }

}  // namespace fareflow::stages
