#include <numeric>

#include <fmt/format.h>

#include "bus/rides/alighting_fit.hpp"
#include "engine/shapes.hpp"
#include "stages/bus/products.hpp"
#include "stages/metro/trip_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// One bucket's trips. They travel between ranks as they lie in memory.
struct SampledCards {
  std::vector<Trip> trips;
  std::vector<std::size_t> sizes;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & sizes;
    trips.resize(std::reduce(sizes.begin(), sizes.end()));
    archive& boost::serialization::make_array(reinterpret_cast<char*>(trips.data()),
                                              trips.size() * sizeof(Trip));
  }
};

class AlightingStage : public FitStage<SampledCards> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "alighting",
        .about = "Learns where bus rides end from the boardings alone, and scores that on recorded exits.",
        .visits = {kCards},
        .updates = true,
        .needs = {from_stage("pairing"), from_stage("stop_groups")},
        .settings =
            {choice_setting(
                 "method", settings_.method, {"habits", "chaining"},
                 "`chaining` goes by the next boarding alone, and `habits` by all the card's days."),
             setting("walk_metres", settings_.walk_metres,
                     "The furthest from a stop to where its rider is next seen."),
             setting("place_metres", settings_.place_metres,
                     "A card's stops this near together serve one place."),
             setting("spread_metres", settings_.spread_metres,
                     "The standard deviation of the walk from a stop to a door, along each axis.", kFromOne),
             setting("right_metres", settings_.right_metres,
                     "An answer this near to the truth counts as right, also for its confidence."),
             duration("wait_minutes", settings_.wait_seconds, kMinute, "The longest pause at a change."),
             setting("speed_kmh", settings_.speed_kmh,
                     "Of buses with their stops, if too few changes tell it.", kFromOne),
             setting("sample_rows", sample_rows_, "Rows whose cards the model learns from.", kFromOne),
             setting("hidden_rides", hidden_rides_,
                     "Rides of each mode whose recorded exit is hidden, to score.")},
        .tables = {{"alighting_scores",
                    "How each method did on rides whose exits were recorded, and hidden from it.",
                    {choice("mode", {"metro", "bus"}), choice("method", {"habits", "chaining"}),
                     integer("hidden"), integer("answered"), integer("right", "within `right_metres`"),
                     real("accuracy", "right / hidden"),
                     real("confidence", "the accuracy that the method itself expected")}}}};
  }

  SampleSize sample_size() const override { return {{"taps", "trips"}, sample_rows_}; }

  void sample(Bucket& bucket, std::vector<SampledCards>& parts) override {
    const PairedTrips& trips = bucket.get<PairedTrips>();
    SampledCards& part = parts.emplace_back();
    for (std::size_t card = 0; card < trips.people(); ++card) {
      if (!std::ranges::all_of(trips[card], &Trip::personal)) continue;
      part.trips.insert(part.trips.end(), trips[card].begin(), trips[card].end());
      part.sizes.push_back(trips[card].size());
    }
  }

  void train(Context& context, std::vector<SampledCards> parts) override {
    std::vector<std::span<const Trip>> cards;
    for (const SampledCards& part : parts) {
      const Trip* next = part.trips.data();
      for (const std::size_t size : part.sizes) cards.emplace_back(std::exchange(next, next + size), size);
    }
    settings_.day_start = context.job().service_day_start;
    const auto& map = context.get<bus::StopMap>();
    const TracingPlan& plan = context.provide(
        TracingPlan{bus::fit_alighting(map, cards, settings_, over_ranks(context)), settings_});
    if (!context.writing()) return;

    for (const Mode mode : {Mode::metro, Mode::bus}) {
      for (const bus::Tracing method : {bus::Tracing::habits, bus::Tracing::chaining}) {
        bus::AlightingSettings settings = settings_;
        settings.method = method;
        const auto score = bus::score_alighting(map, cards, mode, plan.model, settings, hidden_rides_);
        if (score.hidden == 0) continue;
        const auto hidden = static_cast<double>(score.hidden);
        context.table("alighting_scores")
            .add(mode, method, score.hidden, score.answered, score.right, score.right / hidden,
                 score.confidence_sum / hidden);
        if (method != settings_.method) continue;
        context.note(fmt::format(
            "of {} recorded {} exits that were hidden, {:.1f}% were inferred within {} m", score.hidden,
            mode == Mode::bus ? "bus" : "metro", 100 * score.right / hidden, settings.right_metres));
      }
    }
  }

 private:
  bus::AlightingSettings settings_;
  std::int64_t sample_rows_ = 400'000;
  std::int64_t hidden_rides_ = 20'000;
};

}  // namespace

std::unique_ptr<Stage> alighting() { return std::make_unique<AlightingStage>(); }

}  // namespace fareflow::stages
