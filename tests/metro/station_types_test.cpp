#include <cmath>

#include <gmock/gmock.h>

#include "core/random.hpp"
#include "metro/stations/types.hpp"
#include "support/metro.hpp"

namespace fareflow::metro {
namespace {

using ::testing::ElementsAre;
using testing::station;

constexpr std::size_t slot(double hour) { return static_cast<std::size_t>(2 * hour); }

/// Over two working days and a Sunday, A's riders go to B at 08:00 and come back at 18:00.
StationUse commuting() {
  StationUse use{std::vector<GateCounts>(2), std::vector<GateCounts>(2), 2, 1};
  use.workday[0].entries[slot(8)] = use.workday[1].exits[slot(8)] = 80;
  use.workday[0].entries[slot(13)] = use.workday[1].exits[slot(13)] = 20;
  use.workday[1].entries[slot(18)] = use.workday[0].exits[slot(18)] = 100;
  use.weekend[0].entries[slot(11)] = use.weekend[1].exits[slot(11)] = 25;
  use.weekend[0].typed = 25;
  use.weekend[0].singles = 5;
  return use;
}

TEST(StationFeatures, MatchAHandWorkedCase) {
  const auto graph = network::build_graph(testing::network_rows({"ABC"}));
  const std::vector<Position> positions{{0, 0}, {0, 0.01}};
  const std::vector<Place> places{{PlaceCategory::residential, {0, 0.001}},
                                  {PlaceCategory::residential, {0.001, 0}},
                                  {PlaceCategory::office, {0, -0.002}},
                                  {PlaceCategory::other, {0, 0}},
                                  {PlaceCategory::attraction, {0, 0.011}}};
  const auto features = station_features(graph.stations(), commuting(), positions, places, graph,
                                         {.reach_minutes = 5, .prior_riders = 0});
  const auto is = [](double value) { return ::testing::NanSensitiveDoubleNear(value, 0.02); };
  // B is the centre. Five minutes hold the wait of 150 s and one section.
  EXPECT_THAT(features[0],
              ElementsAre(is(0.5), is(0.25), is(0), is(1111.95), is(1), is(0.8), is(0), is(0), is(1), is(2),
                          is(kNoNumber), is(0.2), is(15.59), is(11.5), is(8.55), is(18.5)));
  EXPECT_EQ(features[1][kAttraction], 1);
  EXPECT_EQ(features[1][kStationsInReach], 2);
  // C has no position and no riders.
  EXPECT_EQ(features[2][kCentreMetres], 1000);
  EXPECT_TRUE(std::isnan(features[2][kMorningEntries]));
}

TEST(StationFeatures, CountsWithoutTimesGiveOnlyTheWorkdayRatio) {
  StationUse use{std::vector<GateCounts>(1), std::vector<GateCounts>(1), 5, 2};
  use.workday[0].entries[GateCounts::kUntimed] = 500;
  use.weekend[0].entries[GateCounts::kUntimed] = 50;
  const StationFeatures features = station_features(std::vector{station('A')}, use, {}, {}, {}).front();
  EXPECT_NEAR(features[kWorkdayRatio], 4, 1e-9);
  EXPECT_EQ(std::ranges::count_if(features, [](double value) { return std::isnan(value); }), 15);
}

/// Offices, sights and homes in turn.
std::vector<StationFeatures> three_kinds(int count) {
  std::vector<StationFeatures> stations;
  for (int i = 0; i < count; ++i) {
    Random random(0, "stations", i);
    const double homes = i % 3 / 2.0, sights = i % 3 == 1 ? 1 : 0;
    const auto about = [&](double value) { return value * random.uniform(0.85, 1.15); };
    StationFeatures& f = stations.emplace_back(unknown_features());
    f[kResidentialShare] = about(0.1 + 0.7 * homes);
    for (const int feature : {kMorningEntries, kEveningExits})
      f[feature] = about(0.05 + 0.4 * homes - 0.15 * sights);
    for (const int feature : {kMorningExits, kEveningEntries})
      f[feature] = about(0.45 - 0.4 * homes - 0.15 * sights);
    f[kWorkdayRatio] = about(2 - 1.3 * sights);
    f[kWeekendSingles] = about(0.1 + 0.4 * sights);
    f[kAttraction] = 0;
  }
  return stations;
}

TEST(StationTypes, ThreeKindsAreFoundAndNamed) {
  const auto stations = three_kinds(60);
  const StationTypeModel model = fit_station_types(stations);
  ASSERT_THAT(model.names, ElementsAre("residential", "tourist_hub", "office"));
  EXPECT_TRUE(model.reduced);
  EXPECT_EQ(model.features.size(), 7);  // not the constant, nor the unknown
  for (std::size_t i = 0; i < stations.size(); ++i) EXPECT_GT(model.memberships(stations[i])[2 - i % 3], 0.8);
}

TEST(StationTypes, TypesOfOneUseAreNamedByWhatTellsThemApart) {
  const auto at = [](double metres, double homes, double peak_hour) {
    StationFeatures features = unknown_features();
    features[kCentreMetres] = metres;
    features[kResidentialShare] = homes;
    features[kOfficeShare] = 1 - homes;
    features[kEntryPeakHour] = peak_hour;
    return features;
  };
  const auto names = [](const std::vector<StationFeatures>& types) { return name_types(types, types, {}); };
  EXPECT_THAT(
      names({at(9000, 0.9, 8), at(2000, 0.9, 8), at(500, 0.5, 17), at(600, 0.5, 9), at(0, 0.1, 18)}),
      ElementsAre("residential_outer", "residential_inner", "mixed_late_peak", "mixed_early_peak", "office"));
  // Without times or places, nothing says that a station's use is mixed.
  const auto ring = [&](double km) { return at(1000 * km, kNoNumber, kNoNumber); };
  EXPECT_THAT(names({ring(30), ring(1), ring(9), ring(20), ring(4)}),
              ElementsAre("outer_2", "inner_1", "middle", "outer_1", "inner_2"));
  EXPECT_THAT(names({ring(1)}), ElementsAre("unknown"));
}

TEST(StationTypes, ANewStationIsPlacedByWhatIsKnownOfIt) {
  StationFeatures planned = unknown_features();
  planned[kResidentialShare] = 0.85;
  EXPECT_GT(fit_station_types(three_kinds(60)).memberships(planned)[0], 0.7);
}

TEST(StationTypes, FewOrFeaturelessStationsGetOneType) {
  for (const auto& stations :
       {three_kinds(0), three_kinds(1), three_kinds(5), std::vector(30, unknown_features())}) {
    const StationTypeModel model = fit_station_types(stations);
    EXPECT_THAT(model.memberships(unknown_features()), ElementsAre(1));
    EXPECT_EQ(model.centres.size(), 1);
  }
  EXPECT_EQ(fit_station_types(three_kinds(3), {.types = 5}).types(), 3);
}

}  // namespace
}  // namespace fareflow::metro
