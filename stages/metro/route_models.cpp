#include <fmt/format.h>

#include "core/buckets.hpp"
#include "engine/models.hpp"
#include "engine/shapes.hpp"
#include "metro/routes/survey.hpp"
#include "stages/metro/products.hpp"
#include "stages/metro/route_products.hpp"
#include "stages/metro/station_path.hpp"

BOOST_IS_BITWISE_SERIALIZABLE(fareflow::metro::TimedTrip)

namespace fareflow::stages {
namespace {

using namespace engine;
using metro::TimedTrip;

/// With all that its inputs depend on, so that it means the same on another network.
struct SavedRouteModel {
  metro::RouteModel routes;
  metro::StationTypeModel station_types;
  network::RouteSettings search;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & routes & station_types & search;
  }
};

class RouteModels : public FitStage<TimedTrip> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "route_models",
        .about =
            "Trains the models of route choice on a survey or on journey times, and picks the best. Its "
            "settings are under `route_shares`.",
        .visits = {kCards},
        .needs = {from_stage("network")},
        .uses = {from_stage("trips"), from_stage("station_types"), from_stage("crowding"),
                 from_input("observed_routes"), from_input("aliases")},
        .settings = settings(),
        .tables = {{"route_model_errors",
                    "A row for each method, with its error on pairs that it was not trained on.",
                    {choice("method", metro::kRouteMethodNames), choice("chosen", {"no", "yes"}),
                     choice("trained_on", {"nothing", "survey", "taps"}), integer("held_out_pairs"),
                     real("mean_absolute_error", "of a route's share, with the noise of the observed shares"),
                     real("mean_squared_error"), real("svr_cost", "as tuned; for the SVRs only"),
                     real("svr_gamma")}},
                   {"unmatched_routes",
                    "The rows of `observed_routes` that fit no candidate route.",
                    {name<Station>("origin"), name<Station>("destination"), text("via"), real("share")}}}};
  }

  SampleSize sample_size() const override {
    return {{"taps", "trips"}, model_path_.empty() ? sample_rows_ : 0};
  }

  void sample(Bucket& bucket, std::vector<TimedTrip>& examples) override {
    const Trips* const trips = bucket.find<Trips>();
    const Context& context = bucket.context();
    for (std::size_t card = 0; trips != nullptr && card < trips->people(); ++card) {
      for (const Trip& trip : (*trips)[card]) {
        if (!is_timed(trip)) continue;
        const Day day = context.service_day(trip.entry_time);
        if (!context.job().period.contains(day)) continue;
        const auto rider =
            !trip.personal() ? 0
                             : (bucket.number() << (32 - kBucketBits)) + bucket.people().before() + card + 1;
        examples.push_back({trip.entry_station, trip.exit_station, static_cast<std::uint32_t>(rider),
                            static_cast<std::uint16_t>(trip.exit_time - trip.entry_time),
                            static_cast<std::uint16_t>(time_of_day(trip.entry_time) / kHour +
                                                       (context.calendar().is_workday(day) ? 0 : 24))});
      }
    }
  }

  void train(Context& context, std::vector<TimedTrip> trips) override {
    const auto* const types = context.find<StationTypes>();
    SavedRouteModel saved{{}, types != nullptr ? types->model : metro::StationTypeModel{}, search_};
    if (!model_path_.empty()) saved = load_model<SavedRouteModel>(model_path_, "route_models");
    metro::RouteContext routes = describe_network(context, saved);
    if (method_ > 0) choice_.training.method = static_cast<metro::RouteMethod>(method_ - 1);

    std::shared_ptr<metro::ShareEstimator> estimator;
    if (model_path_.empty()) {
      choice_.training.seed = choice_.training.boosting.seed = context.job().seed;
      const std::int64_t rows = context.count_rows("taps") + context.count_rows("trips");
      if (rows > sample_rows_) choice_.taps.sampled_share = static_cast<double>(sample_rows_) / rows;
      metro::RouteExamples survey = read_survey(context, routes);
      estimator = std::make_shared<metro::ShareEstimator>(std::move(routes), std::move(survey),
                                                          std::move(trips), choice_, over_ranks(context));
      saved.routes = estimator->trained().model;
      write_errors(context, *estimator);
    } else {
      saved.routes.method = choice_.training.method.value_or(saved.routes.method);
      estimator = std::make_shared<metro::ShareEstimator>(std::move(routes), saved.routes, choice_);
    }
    if (const auto wanted = choice_.training.method;
        wanted && (*wanted != saved.routes.method || !saved.routes.has(*wanted))) {
      throw InputError(
          fmt::format("route_shares.method: there was nothing to train {} on. Give `observed_routes`, or "
                      "leave the method at `best`",
                      metro::kRouteMethodNames[index(*wanted)]));
    }
    save_model(context, saved);
    context.provide(RouteChoice{estimator});
  }

 private:
  std::vector<Setting> settings() {
    metro::RouteTrainingSettings& training = choice_.training;
    metro::TapSettings& taps = choice_.taps;
    std::vector<std::string> methods{"best"};
    methods.insert(methods.end(), metro::kRouteMethodNames.begin(), metro::kRouteMethodNames.end());
    std::vector<Setting> all{
        path_setting("model", model_path_,
                     "An earlier run's results, whose model alone gives the shares: for a changed network."),
        choice_setting("method", method_, methods,
                       "`best` has the least held-out error, and is refined by each pair's own survey and "
                       "trips. A named method gives its own shares."),
        setting("max_routes", training.limits.max_routes, "For a pair.", {1, 50}),
        setting("min_share", training.limits.min_share, "A route with less is dropped.", kShare),
        setting("candidates", search_.max_routes, "The cheapest routes that the models choose from.",
                {1, 50}),
        setting("max_extra_seconds", search_.max_extra_seconds,
                "What a candidate may cost over the cheapest.", {0, 7200}),
        setting("change_seconds", search_.change_seconds,
                "The cost of a change, on top of its walk and wait.", {0, 7200}),
        setting("walk_weight", search_.walk_weight, "The cost of a second of walking.", {0, 100}),
        setting("wait_weight", search_.wait_weight, "The cost of a second of waiting.", {0, 100}),
        setting("logit_per_minute", choice_.per_minute,
                "The textbook logit's loss of utility for a minute of cost.", {0, 100}),
        setting("min_matched_share", min_matched_share_,
                "A surveyed pair is left out if less of it fits a candidate.", kShare),
        setting("survey_weight", choice_.survey_weight,
                "Of a surveyed pair's own shares, against the model's.", kShare),
        setting("held_out_share", training.held_out_share, "Of the pairs, to score the methods on.",
                {0, 0.9}),
        setting("min_pairs", training.min_pairs,
                "With fewer to train on, the best method is taken to be the logit."),
        setting("min_svr_pairs", training.min_svr_pairs,
                "A learner of the ensemble with fewer borrows from like types.", kFromOne),
        setting("max_svr_pairs", training.max_svr_pairs,
                "For one SVR, whose training takes 16 bytes times their square.", {1, 20'000}),
        setting("svr_epsilon", training.svr_epsilon, "Smaller errors cost an SVR nothing.", kShare),
        setting("trees", training.boosting.trees, "In each of the passes of boosting.", kFromOne),
        setting("tree_depth", training.boosting.depth, "Of the boosted trees.", {1, 8}),
        setting("sample_rows", sample_rows_,
                "Rows of `taps` or `trips`, of whole cards, whose journey times are used. 0 uses none."),
        setting("min_trips", taps.min_trips, "With fewer timed trips in all, journey times are not used."),
        setting("fit_pairs", taps.fit_pairs, "The busiest pairs, from which times and tastes are learnt.",
                kFromOne),
        setting("measured_trips", taps.measured_trips,
                "A pair with this many timed trips gets the shares that they show.", kFromOne),
        setting("min_separation", taps.min_separation,
                "Routes are told apart if their times differ by this many deviations.")};
    for (Setting& each : all) each.key = "route_shares." + each.key;
    return all;
  }

  static bool is_timed(const Trip& trip) {
    return trip.mode == Mode::metro && (trip.inferred & (kEntryTime | kExitTime)) == 0 &&
           !trip.guessed(kEntryStation) && !trip.guessed(kExitStation) &&
           (trip.flags & (kSharedId | kOddDuration)) == 0 && trip.entry_station != Station::none &&
           trip.exit_station != Station::none && trip.entry_time != kNoTime &&
           trip.exit_time > trip.entry_time && trip.exit_time - trip.entry_time <= UINT16_MAX;
  }

  static metro::RouteContext describe_network(const Context& context, const SavedRouteModel& saved) {
    metro::RouteContext routes{&context.get<network::MetroGraph>(), saved.search};
    if (const auto* crowding = context.find<Crowding>()) routes.crowding = crowding->by_section;
    const auto* const types = context.find<StationTypes>();
    routes.memberships = Matrix(0, saved.station_types.types());
    for (std::size_t code = 0; code < routes.graph->station_limit(); ++code) {
      routes.memberships.add_row(saved.station_types.memberships(
          types != nullptr ? types->features[code] : metro::unknown_features()));
    }
    return routes;
  }

  metro::RouteExamples read_survey(Context& context, const metro::RouteContext& routes) const {
    const input::Rows& rows = context.rows("observed_routes");
    const input::Column origin = rows["origin"], destination = rows["destination"], via = rows["via"],
                        share = rows["share"];
    const StationPathReader reader(context);
    std::vector<metro::ObservedRoute> observed;
    for (std::size_t row = 0; row < rows.size; ++row) {
      const auto& route = observed.emplace_back(origin.code<Station>(row), destination.code<Station>(row),
                                                reader.read(via.text(row)), share.number(row));
      if (route.share < 0) {
        throw InputError(fmt::format(
            "observed_routes: a route from {} to {} has the share {}, and shares cannot be negative",
            context.names().of(route.origin), context.names().of(route.destination), route.share));
      }
    }
    metro::Survey survey = metro::match_survey(observed, routes, min_matched_share_);
    for (const std::size_t row : survey.unmatched) {
      context.table("unmatched_routes")
          .add(observed[row].origin, observed[row].destination, via.text(row), observed[row].share);
    }
    if (!survey.unmatched.empty()) {
      context.note(
          fmt::format("{} of {} observed routes fit no candidate route: see the table unmatched_routes",
                      survey.unmatched.size(), rows.size));
    }
    return std::move(survey.examples);
  }

  static void write_errors(Context& context, const metro::ShareEstimator& estimator) {
    const auto& [model, errors] = estimator.trained();
    for (std::size_t i = 0; i < errors.size(); ++i) {
      const auto method = static_cast<metro::RouteMethod>(i);
      if (!model.has(method)) continue;
      const bool is_svr = method == metro::RouteMethod::svr || method == metro::RouteMethod::ensemble;
      context.table("route_model_errors")
          .add(method, method == model.method, estimator.trained_on(), errors[i].pairs, errors[i].absolute,
               errors[i].squared, is_svr ? model.svr_settings.cost : kNoNumber,
               is_svr ? model.svr_settings.gamma : kNoNumber);
    }
  }

  std::string model_path_;
  int method_ = 0;  ///< one more than the RouteMethod, or 0 for the best
  network::RouteSettings search_{.max_routes = 10, .max_extra_seconds = 900};
  metro::RouteChoiceSettings choice_;
  double min_matched_share_ = 0.5;
  std::int64_t sample_rows_ = 2'000'000;
};

}  // namespace

std::unique_ptr<Stage> route_models() { return std::make_unique<RouteModels>(); }

}  // namespace fareflow::stages
