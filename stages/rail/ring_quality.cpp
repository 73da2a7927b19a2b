#include "engine/shapes.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/ticket_labels.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// The links of one bucket under one method. Each pair is of those joined and those cut.
struct Links {
  std::array<double, 2> distance{};
  std::array<std::int64_t, 2> labelled{}, wrong{};  ///< by the label
  std::int64_t count = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & distance & labelled & wrong & count;
  }
};

constexpr std::array<std::string_view, 2> kMethods = {"residence", "plain"};
using ByMethod = std::array<Links, kMethods.size()>;

class RingQuality : public FitStage<ByMethod> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "ring_quality",
        .about = "Scores both ways of cutting rings, on a sample of the labelled passengers or else of all.",
        .visits = {kPassengers},
        .needs = {from_stage("rings")},
        .uses = {from_input("ring_labels")},
        .settings = {setting("tickets", tickets_, "About how many to look at.", kFromOne)},
        .tables = {
            {"ring_quality",
             "A row for each method.",
             {choice("method", kMethods), integer("links", "between neighbouring tickets"),
              real("objective", "the distance within rings over that between them; less is better"),
              integer("labelled"), real("accuracy", "of the labelled links: those rightly split or joined"),
              real("wrongly_split", "of those that the labels join"),
              real("wrongly_joined", "of those that the labels split")}}}};
  }

  SampleSize sample_size() const override { return {{labelled_ ? "ring_labels" : "tickets"}, tickets_}; }

  void begin(Context& context) override {
    labelled_ = context.has("ring_labels") && context.count_rows("ring_labels") > 0;
    rail::RingSettings settings = context.get<rail::RingSettings>();
    threshold_days_ = settings.distance.threshold_days;
    for (const auto method : {rail::RingMethod::residence, rail::RingMethod::plain}) {
      settings.method = method;
      finders_.emplace_back(context.get<rail::Context>(), settings, true);
    }
  }

  void sample(Bucket& bucket, std::vector<ByMethod>& examples) override {
    const Histories& histories = bucket.get<Histories>();
    const Residences& homes = bucket.get<Residences>();
    ByMethod& sums = examples.emplace_back();
    TicketLabels matcher(bucket);
    for (std::size_t person = 0; person < bucket.people().size(); ++person) {
      const auto labels = matcher.of(person, histories.tickets[person]);
      if (labelled_ && labels.empty()) continue;
      for (std::size_t method = 0; method < kMethods.size(); ++method) {
        finders_[method].find(histories.tickets[person], homes[person], histories.passengers[person]);
        add(finders_[method].links(), labels, sums[method]);
      }
    }
  }

  void train(Context& context, std::vector<ByMethod> examples) override {
    for (std::size_t method = 0; method < kMethods.size(); ++method) {
      Links all;
      for (const ByMethod& example : examples) {
        all.count += example[method].count;
        for (const int cut : {0, 1}) {
          all.distance[cut] += example[method].distance[cut];
          all.labelled[cut] += example[method].labelled[cut];
          all.wrong[cut] += example[method].wrong[cut];
        }
      }
      const std::int64_t labelled = all.labelled[0] + all.labelled[1];
      context.table("ring_quality")
          .add(method, all.count, all.distance[1] > 0 ? all.distance[0] / all.distance[1] : kNoNumber,
               labelled, 1 - share_of(all.wrong[0] + all.wrong[1], labelled),
               share_of(all.wrong[0], all.labelled[0]), share_of(all.wrong[1], all.labelled[1]));
    }
  }

 private:
  void add(std::span<const rail::Link> links, std::span<const TicketLabel> labels, Links& sums) const {
    for (std::size_t i = 0; i + 1 < links.size(); ++i) {
      const rail::Link& link = links[i];
      ++sums.count;
      // The barrier counts as the least that is sure to cut.
      sums.distance[link.cut()] +=
          std::isinf(link.distance) ? link.pause_days + threshold_days_ : link.distance;
      const auto cut = labels.empty() ? std::nullopt : labelled_cut(labels[i], labels[i + 1]);
      if (!cut) continue;
      ++sums.labelled[*cut];
      sums.wrong[*cut] += link.cut() != *cut ? 1 : 0;
    }
  }

  std::int64_t tickets_ = 200'000;
  bool labelled_ = false;
  float threshold_days_ = 0;
  std::vector<rail::RingFinder> finders_;
};

}  // namespace

std::unique_ptr<Stage> ring_quality() { return std::make_unique<RingQuality>(); }

}  // namespace fareflow::stages
