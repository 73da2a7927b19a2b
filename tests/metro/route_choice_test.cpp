#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "core/random.hpp"
#include "metro/routes/crowding.hpp"
#include "metro/routes/inputs.hpp"
#include "metro/routes/journey_times.hpp"
#include "metro/routes/loads.hpp"
#include "metro/routes/survey.hpp"
#include "metro/routes/tap_shares.hpp"
#include "metro/routes/training.hpp"
#include "support/metro.hpp"

namespace fareflow::metro {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using testing::network_rows;
using testing::station;

/// A network whose stations are of one type, with the routes of all its pairs.
struct Town {
  explicit Town(std::span<const network::NetworkRow> rows) : graph(network::build_graph(rows)) {
    RouteSetBuilder builder(context);
    for (const Station origin : graph.stations()) {
      for (const Station destination : graph.stations()) builder.add(origin, destination, sets);
    }
  }
  const Pair& pair(std::string_view ends) const {
    return *std::ranges::find_if(sets.pairs, [&](const Pair& pair) {
      return pair.origin == station(ends[0]) && pair.destination == station(ends[1]);
    });
  }

  network::MetroGraph graph;
  RouteContext context{&graph, {}, {}, Matrix(graph.station_limit(), 1, 1)};
  RouteSets sets;
};

/// Four lines across four others, with uneven run times.
std::vector<network::NetworkRow> grid() {
  auto rows = network_rows({"ABCD", "EFGH", "IJKL", "MNOP", "AEIM", "BFJN", "CGKO", "DHLP"});
  Random random(0, "grid", 0);
  for (network::NetworkRow& row : rows) row.run_seconds = random.between(100, 400);
  return rows;
}

RouteModel textbook(std::size_t types = 1) {
  return {.textbook = textbook_weights(types, 0.3), .logit = textbook_weights(types, 0.3)};
}

std::vector<Learner> in_turn(std::size_t count, const std::function<Learner(std::size_t)>& task) {
  std::vector<Learner> learners(count);
  for (std::size_t i = 0; i < count; ++i) learners[i] = task(i);
  return learners;
}

TEST(Shares, TheSmallestAreDroppedAndTheRestSumToOne) {
  std::vector shares{0.1, 0.5, 0.1, 0.295, 0.005};
  keep_plausible(shares, {.max_routes = 3});
  EXPECT_THAT(shares, ElementsAre(DoubleNear(0.1 / 0.895, 1e-12), DoubleNear(0.5 / 0.895, 1e-12), 0,
                                  DoubleNear(0.295 / 0.895, 1e-12), 0));
  keep_plausible(shares, {.min_share = 0.9});
  EXPECT_THAT(shares, ElementsAre(0, 1, 0, 0, 0));
}

TEST(Shares, TheErrorIsPerRouteInUse) {
  RouteExamples observed{{.pairs = {{.first = 0, .size = 3}, {.first = 3, .size = 2}}}, {0.6, 0.4, 0, 1, 0}};
  const ShareError error = share_error(observed, {0.5, 0.3, 0.2, 0.5, 0.5}, {});
  EXPECT_EQ(error.pairs, 1);
  EXPECT_NEAR(error.absolute, 0.2, 1e-12);
  EXPECT_NEAR(error.squared, 0.03, 1e-12);
}

TEST(Survey, AViaGoesToTheCheapestRouteThatPassesItInOrder) {
  const Town town(network_rows({"ABCD", "BED", "AFGD"}));
  const auto row = [](std::string_view ends, std::string_view via, double share) {
    ObservedRoute observed{station(ends[0]), station(ends[1]), {}, share};
    for (const char letter : via) observed.via.push_back(station(letter));
    return observed;
  };
  const std::vector rows{row("AD", "B", 30), row("AZ", "", 1),  row("AD", "AFGD", 10), row("AD", "E", 40),
                         row("AD", "EB", 5), row("DA", "Z", 9), row("DA", "E", 1)};
  const Survey survey = match_survey(rows, town.context, 0.5);
  ASSERT_EQ(survey.examples.sets.pairs.size(), 1);
  std::map<std::string, double> shares;
  for (std::size_t route = 0; route < survey.examples.shares.size(); ++route) {
    shares[testing::spell(town.graph, {survey.examples.sets.path(route)})] = survey.examples.shares[route];
  }
  EXPECT_EQ(shares, (std::map<std::string, double>{{"AB BED", 0.5}, {"ABCD", 0.375}, {"AFGD", 0.125}}));
  EXPECT_THAT(survey.unmatched, ElementsAre(4, 1, 5));
}

TEST(Training, TheEnsembleTellsTypesOfStationApartWhereOneSvrCannot) {
  // Riders from the first two lines weigh a minute ten times as much as the others do.
  Town town(grid());
  Matrix memberships(16, 2);
  for (std::size_t i = 0; i < 16; ++i) memberships(i, i / 8) = 1;
  RouteExamples examples{town.sets};
  for (const Pair& pair : town.sets.pairs) {
    for (const RouteFacts& route : pair.of(town.sets.facts)) {
      examples.shares.push_back(route.cost_minutes * (index(pair.origin) < 8 ? -0.6 : -0.06));
    }
  }
  to_shares(examples.sets, examples.shares);
  const RouteTrainingSettings settings{.min_svr_pairs = 20, .boosting = {.trees = 3, .depth = 3}};
  const auto [model, errors] = train_route_models(examples, memberships, textbook(2), settings, in_turn);
  const auto error = [&](RouteMethod method) { return errors[index(method)].absolute; };
  EXPECT_LT(error(RouteMethod::ensemble), 0.7 * error(RouteMethod::svr));
  EXPECT_LT(error(RouteMethod::svr), error(RouteMethod::shortest_path));
  EXPECT_LT(error(RouteMethod::logit), 0.01);
  EXPECT_EQ(error(model.method), std::ranges::min(errors, {}, &ShareError::absolute).absolute);
}

TEST(Training, ASurveyOfOnePairOnlyNudgesTheLogit) {
  const Town town(network_rows({"ABC", "ADC"}));
  RouteExamples examples{{}, {0.5, 0.5}};
  examples.sets.copy_pair(town.sets, town.pair("AC"));
  const auto [model, errors] =
      train_route_models(examples, town.context.memberships, textbook(), {}, in_turn);
  EXPECT_EQ(model.method, RouteMethod::logit);
  EXPECT_EQ(errors.front().pairs, 0);
  EXPECT_EQ(train_route_models({}, town.context.memberships, textbook(), {}, in_turn).model.method,
            RouteMethod::textbook_logit);
}

TEST(TapShares, JourneyTimesShowWhichWayRidersWent) {
  // From A to C takes 240 s by B and 720 s by D. The gates take 200 s, and a wait up to 300 s.
  auto rows = network_rows({"ABCFG", "ADC", "GEC"});
  rows[6].run_seconds = rows[7].run_seconds = 360;
  const Town town(rows);
  std::vector<TimedTrip> trips;
  Random random(0, "taps", 0);
  for (const Pair& pair : town.sets.pairs) {
    for (int i = 0; i < 100; ++i) {
      const bool slow_way = &pair == &town.pair("AC") && i < 60;
      const RouteFacts& route = town.sets.facts[pair.first + (slow_way ? 1 : 0)];
      double seconds = route.minutes() * kMinute + random.normal(200, 30);
      for (int train = 0; train <= route.changes; ++train) seconds += random.uniform(-150, 150);
      if (i == 99) seconds += kHour;
      trips.push_back({pair.origin, pair.destination, 0, static_cast<std::uint16_t>(seconds), 8});
    }
  }
  trips.push_back({station('A'), station('Z'), 0, 600, 8});
  std::ranges::sort(trips);
  TapShares taps(town.context, trips, textbook().logit, {});
  ASSERT_TRUE(taps.usable());
  const RouteTimes times = taps.times_of(town.sets);
  EXPECT_NEAR(times.mean_seconds[town.pair("AB").first], 120 + 150 + 200, 20);

  const TapEstimate clear = taps.estimate(times, town.pair("AC"), std::vector{0.9, 0.1});
  EXPECT_TRUE(clear.measured && clear.told_apart);
  EXPECT_NEAR(clear.shares[1], 0.6, 0.03);
  // G to C takes as long by F as by E.
  const TapEstimate blurred = taps.estimate(times, town.pair("GC"), std::vector{0.7, 0.3});
  EXPECT_FALSE(blurred.told_apart);
  EXPECT_NEAR(blurred.shares[0], 0.7, 0.1);
  EXPECT_GT(blurred.standard_errors[0], 3 * clear.standard_errors[0]);
  EXPECT_FALSE(TapShares(town.context, std::span(trips).first(100), textbook().logit, {}).usable());
}

TEST(Crowding, IsRidersPerPlaceOverTheMeanThatRidersMeet) {
  // 30 ride from A to B and 10 from A to C. Two lines run from B to C, so it has twice the places.
  const Town town(network_rows({"ABC", "BC"}));
  std::vector<std::int64_t> trips(9);
  EXPECT_TRUE(estimate_crowding(town.graph, trips).empty());
  trips[1] = 30;
  trips[2] = 10;
  const std::vector<double> crowding = estimate_crowding(town.graph, trips);
  const double mean = (40 * 40 + 10 * 5) / 50.0;
  EXPECT_NEAR(crowding[index(town.graph.find(Line{0}, station('A'), station('B')))], 40 / mean, 1e-12);
  EXPECT_NEAR(crowding[index(town.graph.find(Line{1}, station('B'), station('C')))], 5 / mean, 1e-12);
}

TEST(Loads, PartsAddUpExactly) {
  std::vector<std::int64_t> parts;
  apportion(100, std::vector{0.0, 1.0, 1.0, 1.0, 0.0}, parts);
  EXPECT_THAT(parts, ElementsAre(0, 33, 34, 33, 0));
  apportion((1LL << 60) + 1, std::vector{0.1, 0.2}, parts);
  EXPECT_EQ(parts[0] + parts[1], (1LL << 60) + 1);
}

TEST(Loads, MatchAHandWorkedCase) {
  // Lines 0 and 1 both run from A to B, and line 1 three times as often. Line 2 goes on to C.
  auto rows = network_rows({"AB", "AB", "BC"});
  for (network::NetworkRow& row : rows) row.headway_seconds = row.line == Line{0} ? 600 : 200;
  rows.back().metres = 3000;
  const Town town(rows);
  Loads loads;
  LoadCounter counter(town.graph, kHour, 60, loads);
  counter.start_pair(town.sets, town.pair("AC"), std::vector{1.0});
  // They leave A after 160 s, reach B after 280 s and leave it after 500 s, which is past 09:00.
  counter.add(7, 9 * kHour - 400, 8);
  counter.add(7, kNoTime, 4);
  counter.finish_pair(64);

  const auto riders = [&](int hour, int line, std::string_view ends) {
    return loads.riders.at({7, hour})[index(town.graph.find(Line{line}, station(ends[0]), station(ends[1])))];
  };
  EXPECT_EQ(riders(8, 0, "AB"), 2 * kRiderParts);
  EXPECT_EQ(riders(8, 1, "AB"), 6 * kRiderParts);
  EXPECT_EQ(riders(8, 2, "BC"), 0);
  EXPECT_EQ(riders(9, 2, "BC"), 8 * kRiderParts);
  EXPECT_EQ(riders(LoadPeriod::kUntimed, 2, "BC"), 4 * kRiderParts);
  const Interchanges interchanges(town.graph);
  const auto change = std::ranges::find(interchanges.all(), Interchange{station('B'), Line{1}, Line{2}});
  EXPECT_EQ(loads.riders.at({7, 8})[6 + (change - interchanges.all().begin())], 6 * kRiderParts);
  EXPECT_THAT(loads.boardings, ElementsAre(3 * kRiderParts, 9 * kRiderParts, 12 * kRiderParts));
  EXPECT_THAT(loads.revenue, ElementsAre(4, 12, 48));
}

TEST(Loads, RidersAndFaresAreConservedOnAGrid) {
  auto rows = grid();
  for (int i = 0; i < 4; ++i) rows.push_back({Line{8}, 1.0 * i, station("FGKL"[i]), 100, 900, 170});
  const Town town(rows);
  const auto shares = textbook().predict(town.sets, town.context.memberships, RouteMethod::textbook_logit);
  Loads loads;
  LoadCounter counter(town.graph, 15 * kMinute, 60, loads);
  std::vector<std::int64_t> balance(town.graph.station_limit());
  std::int64_t all_riders = 0;
  Random random(0, "demand", 0);
  for (const Pair& pair : town.sets.pairs) {
    const std::int64_t riders = random.between(1, 1000);
    counter.start_pair(town.sets, pair, pair.of(shares));
    counter.add(0, random.below(kDay), riders);
    counter.finish_pair(riders * 7);
    balance[index(pair.origin)] += riders * kRiderParts;
    balance[index(pair.destination)] -= riders * kRiderParts;
    all_riders += riders;
  }
  std::int64_t changes = 0, boardings = 0, revenue = 0;
  const auto sections = town.graph.sections();
  for (const auto& [period, counts] : loads.riders) {
    for (std::size_t i = 0; i < sections.size(); ++i) {
      balance[index(sections[i].from)] -= counts[i];
      balance[index(sections[i].to)] += counts[i];
    }
    for (const std::int64_t count : std::span(counts).subspan(sections.size())) changes += count;
  }
  for (const std::int64_t count : loads.boardings) boardings += count;
  for (const std::int64_t fares : loads.revenue) revenue += fares;
  EXPECT_THAT(balance, ::testing::Each(0));
  EXPECT_EQ(boardings - changes, all_riders * kRiderParts);
  EXPECT_EQ(revenue, all_riders * 7);
}

TEST(JourneyTimes, PercentilesFollowTheRoutesAndTheirWaits) {
  auto rows = network_rows({"AB", "ACB"});
  rows.back().run_seconds = 600;
  const Town town(rows);
  JourneyTimes times;
  times.start_pair(town.graph, town.sets, town.pair("AB"), std::vector{0.8, 0.2});
  EXPECT_DOUBLE_EQ(times.mean_seconds(), 0.8 * 270 + 0.2 * 870);
  EXPECT_EQ(times.percentile_seconds(0.4), 270);
  EXPECT_EQ(times.percentile_seconds(0.9), 870);
  EXPECT_EQ(times.percentile_seconds(0.8 * 0.8413), 357);  // one deviation is 300 / sqrt(12)
}

}  // namespace
}  // namespace fareflow::metro
