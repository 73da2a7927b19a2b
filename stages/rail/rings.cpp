

#include "engine/models.hpp"
#include "engine/stage.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/saved.hpp"
#include "stages/rail/settings.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class RingsStage : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    const Column arrival = column::time("arrival"), ticket_type = choice("ticket_type", kTicketTypeNames);
    return {
        .name = "rings",
        .about = "Cuts each passenger's tickets into rings, from leaving home to coming back.",
        .visits = {kPassengers},
        .needs = {from_stage("residence")},
        .uses = {from_stage("ring_distance")},
        .settings = ring_settings(saved_.settings) +
                    Settings{path_setting("model", model_from_,
                                          "Results of a run with ring_labels, whose distance is then used.")},
        .tables = {{"rings",
                    "A row for each ring that starts in the period.",
                    {person("passenger"), ordinal("ring", "from 1, within the passenger"),
                     column::time("start"), column::time("end"), choice("topology", rail::kTopologyNames),
                     text("signature", "its cities as letters, such as ABCBA")}},
                   {"ring_legs",
                    "The tickets and gaps of those rings.",
                    {person("passenger"), ordinal("ring"), ordinal("leg", "from 1, within the ring"),
                     choice("kind", {"ticket", "gap"}, "a gap is a move by other means"),
                     column::time("departure", "empty for a gap"), name<City>("from_city"),
                     name<City>("to_city"), arrival, ticket_type}},
                   {"outside_legs",
                    "The tickets of rings that start outside the period.",
                    {person("passenger"), ordinal("leg"), column::time("departure"), name<City>("from_city"),
                     name<City>("to_city"), arrival, ticket_type}}}};
  }

  void begin(Context& context) override {
    if (!model_from_.empty()) {
      const auto earlier = load_model<SavedRings>(model_from_, "rings");
      if (!earlier.trained)
        throw InputError("rings.model: the run of " + model_from_ +
                         " fitted no distance: it had too few ring_labels, or none");
      use(earlier.settings.distance);
    } else if (const auto* fitted = context.find<rail::RingDistance>()) {
      use(*fitted);
    }
    saved_.period = context.job().period;
    save_model(context, saved_);
    finder_.emplace(context.get<rail::Context>(), context.provide(saved_.settings));
  }

  void visit(Bucket& bucket) override {
    const Histories& histories = bucket.get<Histories>();
    const Residences& homes = bucket.get<Residences>();
    rings_.clear();
    for (std::size_t person = 0; person < bucket.people().size(); ++person) {
      rings_.add(finder_->find(histories.tickets[person], homes[person], histories.passengers[person]));
    }
    bucket.provide(rings_);
    if (bucket.writing()) write(bucket, histories);
  }

 private:
  void use(const rail::RingDistance& distance) {
    saved_.settings.distance = distance;
    saved_.trained = true;
  }

  void write(const Bucket& bucket, const Histories& histories) const {
    store::Table &rings = bucket.table("rings"), &legs = bucket.table("ring_legs"),
                 &outside = bucket.table("outside_legs");
    for (std::size_t person = 0; person < rings_.people(); ++person) {
      int number = 0;
      for (const rail::Ring& ring : rings_[person]) {
        int leg = 0;
        if (!saved_.period.contains(day_of(ring.start))) {
          for (const Ticket& t : ring.of(histories.tickets[person]))
            outside.add(person, ++leg, t.departure, t.from, t.to, t.arrival, t.type);
          continue;
        }

        rings.add(person, ++number, ring.start, ring.end, ring.topology, letters_of(ring));
        for_each_edge(ring, histories.tickets[person], [&](City from, City to, const Ticket* ticket) {
          if (ticket == nullptr) return legs.add(person, number, ++leg, true, kNoTime, from, to, kNoTime, -1);
          legs.add(person, number, ++leg, false, ticket->departure, from, to, ticket->arrival, ticket->type);
        });
      }
    }
  }

  std::string model_from_;
  SavedRings saved_;
  std::optional<rail::RingFinder> finder_;
  Rings rings_;
};

}  // namespace

std::unique_ptr<Stage> rings() { return std::make_unique<RingsStage>(); }

}  // namespace fareflow::stages
