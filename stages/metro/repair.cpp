#include <boost/serialization/version.hpp>
#include <fmt/format.h>

#include "engine/models.hpp"
#include "engine/shapes.hpp"
#include "metro/trips/training.hpp"
#include "stages/metro/earlier_fit.hpp"
#include "stages/metro/trip_products.hpp"

// Rides travel between ranks as they lie in memory. They are never stored.
BOOST_IS_BITWISE_SERIALIZABLE(fareflow::metro::Ride)

namespace fareflow::stages {
namespace {

struct SavedModel {
  metro::FillModel model;
  std::vector<std::string> stations;  ///< the names of the crowd's
  double lone_share = 0;
  std::vector<std::vector<metro::FillScore>> scores;  ///< by method

  template <class Archive>
  void serialize(Archive& archive, unsigned version) {
    archive & model & stations;
    if (version > 0) archive & lone_share & scores;
  }
};

}  // namespace
}  // namespace fareflow::stages

BOOST_CLASS_VERSION(fareflow::stages::SavedModel, 1)

namespace fareflow::stages {
namespace {

using namespace engine;

class Repair : public FitStage<metro::RideSample> {
 public:
  Declaration declare() override {
    using namespace column;
    metro::RepairSettings& fill = plan_.settings;
    return {
        .name = "repair",
        .about =
            "Learns to fill missing stations from sound trips with a field hidden, and measures how well.",
        .visits = {kCards},
        .updates = true,
        .needs = {from_stage("pairing")},
        .settings =
            {choice_setting("trips.fill", fill.method, {"model", "naive_bayes", "none"},
                            "How lost taps and blank stations are filled."),
             source_.model_setting(), source_.history_setting(),
             setting("trips.sample_rows", sample_rows_, "Rows whose cards the model learns from.", kFromOne),
             setting("trips.hidden_trips", training_.hidden_rides,
                     "Sound trips with a field hidden: two thirds train, one third scores."),
             setting("trips.max_stations", training_.max_stations,
                     "The busiest stations, between which the model knows flows and times.", {1, 10'000}),
             setting("trips.history_trips", fill.history_rides,
                     "How many of a card's trips before and after a gap are evidence.", kFromOne),
             setting("trips.draw_below", fill.draw_below,
                     "A less likely guess from other riders alone is drawn by its chance.", kShare),
             setting("trips.draw_timed_below", fill.draw_timed_below,
                     "The same for a trip whose duration is known.", kShare),
             setting("trips.slice_lone_share", slice_lone_share_,
                     "With more of the metro taps lone, the input is a slice of an export.", kShare),
             setting("trips.slice_confidence", fill.slice_confidence,
                     "In a slice, only a station of the card's own history that is this likely is filled.",
                     kShare)},
        .tables = {
            {"repair_scores",
             "How each method did on sound trips with a field hidden, by kind of damage.",
             {choice("method", {"model", "naive_bayes"}), choice("damage", metro::kDamageNames),
              integer("hidden"), integer("filled"), integer("right"), real("accuracy", "right / hidden"),
              real("confidence", "the accuracy that the method itself expected")}}}};
  }

  void begin(Context& context) override { plan_.earlier_fit = source_.earlier_fit(context); }

  SampleSize sample_size() const override {
    return {{"taps", "trips"}, plan_.earlier_fit.empty() ? sample_rows_ : 0};
  }

  void sample(Bucket& bucket, std::vector<metro::RideSample>& parts) override {
    const PairedTrips& trips = bucket.get<PairedTrips>();
    metro::RideSample& part = parts.emplace_back();
    for (std::size_t card = 0; card < trips.people(); ++card)
      part.add_card(trips[card], bucket.context().service_days());
  }

  void train(Context& context, std::vector<metro::RideSample> parts) override {
    metro::RideSample sample;
    for (metro::RideSample& part : parts) sample.append(std::exchange(part, {}));
    plan_.settings.seed = context.job().seed;
    metro::HiddenFields hidden(sample, training_, plan_.settings);
    const std::string& fit = plan_.earlier_fit;
    const std::string& earlier = !fit.empty()                                    ? fit
                                 : source_.model.empty() && context.job().update ? context.job().previous
                                                                                 : source_.model;
    SavedModel saved = earlier.empty() ? learn(context, hidden) : load_model<SavedModel>(earlier, "repair");
    std::vector<Station> codes(saved.stations.size());
    for (std::size_t i = 0; i < codes.size(); ++i)
      codes[i] = context.names().find<Station>(saved.stations[i]);
    plan_.model = saved.model;
    plan_.model.crowd.renumber(std::move(codes));

    if (fit.empty()) saved.lone_share = sample.lone_share();
    plan_.slice = saved.lone_share > slice_lone_share_;
    if (plan_.slice) {
      context.note(
          fmt::format("{:.0f}% of the metro taps are lone, as in a slice of an export, so a station is "
                      "filled only where the card's own history tells it",
                      100 * saved.lone_share));
    }
    if (!fit.empty()) {
      context.note(
          fmt::format("the scores, and each card's other days, are those of the fit in {} "
                      "(see trips.history)",
                      fit));
    } else if (context.writing()) {
      saved.scores = spread(context, 2, [&](std::size_t method) {
        return hidden.score(plan_.model, static_cast<metro::FillMethod>(method), plan_.slice);
      });
    }
    if (context.writing()) report(context, saved.scores);
    save_model(context, saved);
    context.provide(std::move(plan_));
  }

 private:
  static SavedModel learn(Context& context, metro::HiddenFields& hidden) {
    SavedModel saved;
    const metro::Crowd& crowd = saved.model.crowd = hidden.learn_crowd();
    const auto weights = [&](std::size_t situation) { return hidden.learn_weights(crowd, situation); };
    std::ranges::copy(spread(context, metro::kSituations, weights), saved.model.weights.begin());
    for (const Station station : crowd.stations()) saved.stations.emplace_back(context.names().of(station));
    return saved;
  }

  void report(Context& context, const std::vector<std::vector<metro::FillScore>>& by_method) const {
    double tried = 0;
    double filled = 0;
    double right = 0;
    for (const auto& scores : by_method) {
      for (const metro::FillScore& score : scores) {
        if (score.hidden == 0) continue;
        const auto count = static_cast<double>(score.hidden);
        context.table("repair_scores")
            .add(score.method, score.damage, score.hidden, score.filled, score.right,
                 static_cast<double>(score.right) / count, score.confidence_sum / count);
        if (score.method != plan_.settings.method) continue;
        tried += count;
        filled += static_cast<double>(score.filled);
        right += static_cast<double>(score.right);
      }
    }
    if (tried == 0) return;
    context.note(
        fmt::format("of {} stations hidden in sound trips, {:.1f}% were filled rightly and {:.1f}% wrongly",
                    tried, 100 * right / tried, 100 * (filled - right) / tried));
  }

  RepairPlan plan_;
  metro::TrainingSettings training_;
  RepairSource source_;
  std::int64_t sample_rows_ = 1'000'000;
  double slice_lone_share_ = 0.5;
};

}  // namespace

std::unique_ptr<Stage> repair() { return std::make_unique<Repair>(); }

}  // namespace fareflow::stages
