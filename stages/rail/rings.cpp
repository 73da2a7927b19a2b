#include <cstring>

#include "engine/stage.hpp"
#include "stages/rail/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class RingsStage : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "rings",
            .about = "Cuts each passenger's tickets into rings, from leaving home to coming back.",
            .visits = {kPassengers},
            .needs = {from_stage("residence")},
            .settings = {choice_setting("method", settings_.method, {"residence", "plain"},
                                        "`plain` is the baseline: DBSCAN on time alone."),
                         setting("threshold_days", settings_.distance.threshold_days,
                                 "A weighted pause this long cuts a ring.", kPositive)},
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
                         name<City>("to_city")}}}};
  }

  void begin(Context& context) override { finder_.emplace(context.get<rail::Context>(), settings_); }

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
  void write(const Bucket& bucket, const Histories& histories) const {
    const DayRange period = bucket.context().job().period;
    store::Table& rings = bucket.table("rings");
    store::Table& legs = bucket.table("ring_legs");
    for (std::size_t person = 0; person < rings_.people(); ++person) {
      int number = 0;
      for (const rail::Ring& ring : rings_[person]) {
        if (!period.contains(day_of(ring.start))) continue;
        const std::string_view signature(ring.signature.data(),
                                         strnlen(ring.signature.data(), ring.signature.size()));
        rings.add(person, ++number, ring.start, ring.end, ring.topology, signature);
        int leg = 0;
        for_each_edge(ring, histories.tickets[person], [&](City from, City to, const Ticket* ticket) {
          legs.add(person, number, ++leg, ticket == nullptr, ticket != nullptr ? ticket->departure : kNoTime,
                   from, to);
        });
      }
    }
  }

  rail::RingSettings settings_;
  std::optional<rail::RingFinder> finder_;
  Rings rings_;
};

}  // namespace

std::unique_ptr<Stage> rings() { return std::make_unique<RingsStage>(); }

}  // namespace fareflow::stages
