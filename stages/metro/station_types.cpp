#include <cmath>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/models.hpp"
#include "engine/shapes.hpp"
#include "learn/statistics.hpp"
#include "stages/metro/day_trips.hpp"
#include "stages/metro/route_products.hpp"
#include "stages/metro/station_positions.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;
using metro::GateCounts;

/// The counts are whole numbers, so their sums do not depend on the order.
struct Gates {
  std::vector<GateCounts> workday, weekend;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & workday & weekend;
  }
};

std::vector<column::Column> with_features(std::vector<column::Column> columns) {
  for (const std::string_view name : metro::kStationFeatureNames)
    columns.push_back(column::real(std::string(name)));
  return columns;
}

class StationTypesStage : public ReduceStage<Gates> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "station_types",
        .about =
            "Describes each metro station by its riders and surroundings, and sorts the stations into fuzzy "
            "types.",
        .visits = {kCards, kCounts},
        .needs = {from_stage("trips") | from_input("od_counts") | from_input("station_counts") |
                  job_sets("station_types.model")},
        .uses = {from_stage("network"), from_input("stations"), from_input("places")},
        .settings =
            {path_setting("model", model_path_,
                          "An earlier run's results, whose types the stations are given without refitting."),
             setting("types", types_.types, "The number of types; 0 chooses it.", {0, 30}),
             setting("min_types", types_.min_types, "The fewest to choose from.", {2, 30}),
             setting("max_types", types_.max_types, "The most to choose from.", {1, 30}),
             setting("close_to_best", types_.close_to_best,
                     "The fewest types win whose ratio of the indices has this share of the best.",
                     {0.01, 1}),
             setting("fuzziness", types_.fuzziness, "The exponent m of c-means.", {1.05, 10}),
             setting("min_kmo", types_.min_kmo, "Below this, features are not reduced to factors.", kShare),
             setting("max_bartlett_p", types_.max_bartlett_p, "Above this, likewise.", kShare),
             setting("min_factor_variance", types_.min_factor_variance, "Smaller factors are dropped."),
             setting("location_weight", types_.location_weight,
                     "Of `centre_metres` and `stations_in_reach`; the paper has 1.", kPositive),
             setting("stabilise", types_.stabilise,
                     "Use the roots of shares and the logarithm of `workday_ratio`; the paper does not."),
             setting("clear_tide", types_.names.clear_tide,
                     "From this tide on, a type is named residential or office.", kShare),
             setting("slight_tide", types_.names.slight_tide,
                     "From this tide on, a mixed type leans to one of them.", kShare),
             setting("visitor_deviations", types_.names.visitor_deviations,
                     "How unusual a tourist type's tickets and weekends are."),
             setting("nearby_metres", features_.nearby_metres, "Places within this count as a station's."),
             setting("reach_minutes", features_.reach_minutes, "For `stations_in_reach`."),
             setting("peak_hours", features_.peak_hours, "The length of each peak.", {0.5, 6}),
             setting("prior_riders", features_.prior_riders,
                     "A station's shares start from the network's, worth this many riders."),
             setting("centre_lat", features_.centre.lat,
                     "Of the city's centre; by default the best connected station's.", {-90, 90}),
             setting("centre_lon", features_.centre.lon, "Likewise.", {-180, 180})},
        .tables = {
            {"station_features", "A row for each station. A feature that the inputs cannot give is empty.",
             with_features({name<Station>("station")})},
            {"station_types",
             "A row for each station and type.",
             {name<Station>("station"), small("cluster", "from the most residential to the least"),
              real("membership", "a station's sum to 1"), text("name", "of the type")}},
            {"station_type_centres", "A row for each type, with its stations' weighted mean features.",
             with_features(
                 {small("cluster"), text("name"), integer("stations", "whose largest membership it has")})},
            {"station_type_scores",
             "A row for each number of types that was tried.",
             {small("types"), real("davies_bouldin", "lower is better"),
              real("calinski_harabasz", "higher is better"), choice("chosen", {"no", "yes"})}},
            {"station_factor_tests",
             "One row: whether the features could be reduced to factors.",
             {real("kmo"), real("bartlett_chi_squared"), real("bartlett_p"), choice("reduced", {"no", "yes"}),
              small("factors"),
              text("left_out", "the features that were unknown or constant, joined by `|`")}},
            {"station_factors",
             "A row for each factor and feature.",
             {small("factor", "from 1, the largest first"), real("variance"),
              choice("feature", metro::kStationFeatureNames), real("loading")}}}};
  }

  /// `station_counts` describe the same riders as any other input, so they alone are counted if they are
  /// there.
  Gates start(Context& context) override {
    at_stations_ = context.has("station_counts");
    days_ = context.reported({"taps", "trips", "od_counts", "station_counts"});
    full_.assign(days_.size(), false);
    for (const Day day : at_stations_ ? context.full_days({"station_counts"})
                                      : context.full_days({"taps", "trips", "od_counts"}, Mode::metro)) {
      full_[day - days_.first] = true;
    }
    const std::vector<GateCounts> none(context.names().count<Station>());
    return {none, none};
  }

  void add(Bucket& bucket, Gates& gates) override {
    const Calendar& calendar = bucket.context().calendar();
    const auto on = [&](Day day) {
      return (calendar.is_workday(day) ? gates.workday : gates.weekend).data();
    };
    const auto add_riders = [&](const metro::DayTrip& trip) {
      if (trip.mode != Mode::metro || !full_[trip.day - days_.first]) return;
      const auto slot = [](Seconds time, Seconds otherwise) {
        return time == kNoTime && otherwise == kNoTime
                   ? GateCounts::kUntimed
                   : GateCounts::slot_of(time != kNoTime ? time : otherwise);
      };
      const auto& [entry, exit] = std::tie(trip.entry, trip.exit);
      if (entry.observed())
        on(trip.day)[index(entry.station)].entries[slot(entry.time, exit.time)] += trip.passengers;
      if (exit.observed())
        on(trip.day)[index(exit.station)].exits[slot(exit.time, entry.time)] += trip.passengers;
    };
    if (!at_stations_) for_each_card_trip(bucket, add_riders);
    for_each_count(bucket, at_stations_ ? "station_counts" : "od_counts", add_riders);

    const Trips* trips = bucket.find<Trips>();
    for (const Trip& trip : trips != nullptr ? std::span(trips->items) : std::span<const Trip>()) {
      const Day day = bucket.context().service_day(trip.known_time());
      if (trip.mode != Mode::metro || trip.card_type == CardType::unknown || !days_.contains(day) ||
          trip.entry_station == Station::none || trip.guessed(kEntryStation) ||
          !(at_stations_ || full_[day - days_.first]))
        continue;
      GateCounts& counts = on(day)[index(trip.entry_station)];
      ++counts.typed;
      counts.singles += trip.card_type == CardType::single;
    }
  }

  void merge(Gates& into, Gates from) override {
    for (std::size_t i = 0; i < from.workday.size(); ++i) {
      into.workday[i] += from.workday[i];
      into.weekend[i] += from.weekend[i];
    }
  }

  void finish(Context& context, Gates gates) override {
    metro::StationUse use{std::move(gates.workday), std::move(gates.weekend)};
    for (int i = 0; i < days_.size(); ++i) {
      (context.calendar().is_workday(days_.first + i) ? use.workdays : use.weekend_days) += full_[i];
    }
    const network::MetroGraph no_graph;
    const auto* const found = context.find<network::MetroGraph>();
    const network::MetroGraph& graph = found != nullptr ? *found : no_graph;
    const std::vector<Position> positions = station_positions(context);
    const std::vector<metro::Place> places = read_places(context.rows("places"));

    std::vector<Station> stations;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const double riders = sum(use.workday[i].entries) + sum(use.workday[i].exits) +
                            sum(use.weekend[i].entries) + sum(use.weekend[i].exits);
      const bool planned = positions[i].known() && !places.empty();
      if (riders > 0 || planned || graph.serves(static_cast<Station>(i)))
        stations.push_back(static_cast<Station>(i));
    }
    const auto features = metro::station_features(stations, use, positions, places, graph, features_);
    types_.seed = context.job().seed;
    StationTypes result{model_path_.empty()
                            ? metro::fit_station_types(features, types_)
                            : load_model<metro::StationTypeModel>(model_path_, "station_types"),
                        std::vector(positions.size(), metro::unknown_features())};
    for (std::size_t i = 0; i < stations.size(); ++i) result.features[index(stations[i])] = features[i];
    save_model(context, result.model);
    if (!stations.empty()) {
      write_stations(context, stations, result);
      write_model(context, result.model);
    }
    context.provide(std::move(result));
  }

 private:
  static std::vector<metro::Place> read_places(const input::Rows& rows) {
    const input::Column category = rows["category"], lat = rows["lat"], lon = rows["lon"];
    std::vector<metro::Place> places;
    places.reserve(rows.size);
    for (std::size_t row = 0; row < rows.size; ++row) {
      places.push_back({category.code(row, metro::PlaceCategory::other), {lat.number(row), lon.number(row)}});
    }
    return places;
  }

  static void write_stations(Context& context, std::span<const Station> stations,
                             const StationTypes& result) {
    const metro::StationTypeModel& model = result.model;
    std::vector<std::int64_t> sizes(model.types());
    for (const Station station : stations) {
      const metro::StationFeatures& features = result.features[index(station)];
      std::apply([&](auto... values) { context.table("station_features").add(station, values...); },
                 features);
      const std::vector<double> memberships = model.memberships(features);
      for (std::size_t type = 0; type < model.types(); ++type) {
        context.table("station_types").add(station, type, memberships[type], model.names[type]);
      }
      ++sizes[std::ranges::max_element(memberships) - memberships.begin()];
    }
    for (std::size_t type = 0; type < model.types(); ++type) {
      std::apply(
          [&](auto... values) {
            context.table("station_type_centres").add(type, model.names[type], sizes[type], values...);
          },
          model.centres[type]);
    }
  }

  static void write_model(Context& context, const metro::StationTypeModel& model) {
    for (const metro::TypeCountScore& score : model.scores) {
      context.table("station_type_scores")
          .add(score.types, score.davies_bouldin, score.calinski_harabasz,
               std::cmp_equal(score.types, model.types()));
    }
    std::vector<std::string_view> left_out;
    for (int feature = 0; feature < metro::kStationFeatureCount; ++feature) {
      if (std::ranges::count(model.features, feature) == 0)
        left_out.push_back(metro::kStationFeatureNames[feature]);
    }
    if (!left_out.empty())
      context.note(fmt::format("left out, as unknown or constant: {}", fmt::join(left_out, ", ")));
    const auto& [variances, axes] = model.factors;
    context.table("station_factor_tests")
        .add(model.tests.kmo, model.tests.bartlett_chi_squared, model.tests.bartlett_p, model.reduced,
             variances.size(), fmt::to_string(fmt::join(left_out, "|")));
    for (std::size_t k = 0; k < variances.size(); ++k) {
      for (std::size_t j = 0; j < model.features.size(); ++j) {
        context.table("station_factors")
            .add(k + 1, variances[k], model.features[j], axes(k, j) * std::sqrt(variances[k]));
      }
    }
  }

  std::string model_path_;
  metro::StationFeatureSettings features_;
  metro::StationTypeSettings types_;
  bool at_stations_ = false;
  DayRange days_;
  std::vector<bool> full_;  ///< for each of them
};

}  // namespace

std::unique_ptr<Stage> station_types() { return std::make_unique<StationTypesStage>(); }

}  // namespace fareflow::stages
