#include <algorithm>
#include <map>

#include <gmock/gmock.h>

#include "metro/trips/devices.hpp"
#include "metro/trips/quality.hpp"
#include "metro/trips/training.hpp"
#include "support/times.hpp"

namespace fareflow::metro {
namespace {

using ::testing::ElementsAre;

constexpr Station kNone = Station::none;
constexpr Station kHome{0};
constexpr Station kWork{1};
constexpr Station kGym{2};
const Day kMonday = testing::day("2019-01-07");

const Calendar& calendar() {
  static const Calendar weekends_off;
  return weekends_off;
}

Trip ride(int day, double hour, Station from, Station to, Seconds minutes = 30) {
  const Seconds start = start_of(kMonday + day) + static_cast<Seconds>(hour * kHour);
  return {
      .entry_time = start, .exit_time = start + minutes * kMinute, .entry_station = from, .exit_station = to};
}

Trip without_exit(Trip trip) {
  trip.exit_time = kNoTime;
  trip.exit_station = kNone;
  return trip;
}

/// Four days of home to work and back, and then the trips given.
std::vector<Trip> commuter(const std::vector<Trip>& friday) {
  std::vector<Trip> trips;
  for (int day = 0; day < 4; ++day) {
    trips.push_back(ride(day, 8, kHome, kWork));
    trips.push_back(ride(day, 18, kWork, kHome));
  }
  trips.insert(trips.end(), friday.begin(), friday.end());
  return trips;
}

RideSample sample_of(const std::vector<std::vector<Trip>>& cards) {
  RideSample sample;
  for (const auto& trips : cards) sample.add_card(trips, {&calendar()});
  return sample;
}

FillModel trained(HiddenFields& hidden) {
  FillModel model;
  model.crowd = hidden.learn_crowd();
  for (std::size_t i = 0; i < kSituations; ++i) model.weights[i] = hidden.learn_weights(model.crowd, i);
  return model;
}

FillModel model_of(const std::vector<std::vector<Trip>>& cards) {
  RideSample sample = sample_of(cards);
  HiddenFields hidden(sample, {}, {});
  return trained(hidden);
}

std::vector<Trip> repaired(std::vector<Trip> trips, const FillModel& model,
                           const RepairSettings& settings = {}, bool slice = false) {
  Repairer(model, settings, {&calendar()}, slice).repair(trips);
  return trips;
}

std::vector<Trip> repaired(const std::vector<Trip>& trips, const RepairSettings& settings = {}) {
  return repaired(trips, model_of({trips}), settings);
}

TEST(Repair, FillsALostExitFromHabitAndEstimatesItsTime) {
  const auto trips = repaired(commuter({without_exit(ride(4, 8, kHome, kWork))}));
  EXPECT_EQ(trips[8].exit_station, kWork);
  EXPECT_EQ(trips[8].exit_time, trips[8].entry_time + 30 * kMinute);
  EXPECT_EQ(trips[8].inferred, kExitStation | kExitTime);
  EXPECT_GT(trips[8].confidence, 0.7);
  EXPECT_LT(trips[8].confidence, 1);
  for (int i = 0; i < 8; ++i) EXPECT_EQ(trips[i].inferred, 0);
}

TEST(Repair, TheNextEntryOutweighsHabitButNotForNaiveBayes) {
  const auto trips = commuter({without_exit(ride(4, 10, kHome, kGym)), ride(4, 11, kGym, kHome)});
  EXPECT_EQ(repaired(trips)[8].exit_station, kGym);
  // Home is the known station, so work alone is left: 4 * 1/6 * 5/6 * 5/6 against 5 * 1/7 * 6/7 * 1/7.
  const Trip by_bayes = repaired(trips, {.method = FillMethod::naive_bayes})[8];
  EXPECT_EQ(by_bayes.exit_station, kWork);
  EXPECT_NEAR(by_bayes.confidence, (100. / 216) / (100. / 216 + 30. / 343), 1e-6);
  EXPECT_EQ(repaired(trips, {.method = FillMethod::none})[8].inferred, 0);
}

TEST(Repair, TheDurationTellsABlankStation) {
  const FillModel model = model_of({commuter({}), {ride(0, 9, kHome, kGym, 8), ride(0, 12, kGym, kHome, 8)}});
  const Trip trip = repaired({ride(4, 8, kNone, kHome, 8)}, model)[0];
  EXPECT_EQ(trip.entry_station, kGym);
  EXPECT_EQ(trip.inferred, kEntryStation);
}

TEST(Repair, FillsBothStationsOfALoneBlankTap) {
  const auto trips = repaired(commuter({without_exit(ride(4, 8, kNone, kNone)), ride(4, 18, kWork, kHome)}));
  EXPECT_EQ(trips[8].entry_station, kHome);
  EXPECT_EQ(trips[8].exit_station, kWork);
}

TEST(Repair, AnEstimatedTimeStopsAtTheNextRide) {
  const auto trips = repaired(commuter({without_exit(ride(4, 8, kHome, kWork)), ride(4, 8.25, kWork, kHome)}),
                              {.method = FillMethod::naive_bayes});
  EXPECT_EQ(trips[8].exit_time, trips[9].entry_time);
}

TEST(Repair, LeavesWhatHasNothingToGoOn) {
  const FillModel model = model_of({commuter({})});
  EXPECT_EQ(repaired({without_exit(ride(0, 8, Station{7}, kNone))}, model)[0].inferred, 0);
  EXPECT_EQ(repaired({without_exit(ride(0, 8, kNone, kNone))}, model)[0].inferred, 0);
  EXPECT_EQ(repaired({without_exit(ride(0, 8, kHome, kNone))}, FillModel())[0].inferred, 0);
  Trip bus = without_exit(ride(4, 8, kHome, kNone));
  bus.mode = Mode::bus;
  EXPECT_EQ(repaired(commuter({bus}), model)[8].inferred, 0);
}

TEST(Repair, InASliceOnlyTheCardsOwnHistoryCounts) {
  const FillModel model = model_of({commuter({})});
  const Trip lone = without_exit(ride(4, 8, kHome, kNone));
  EXPECT_EQ(repaired({lone}, model, {}, true)[0].inferred, 0);
  EXPECT_EQ(repaired(commuter({lone}), model, {}, true)[8].exit_station, kWork);
}

TEST(Repair, TokensBuildNoHistoryAndTheirGuessesSpreadLikeTheCrowd) {
  std::vector<std::vector<Trip>> cards;
  cards.reserve(1000);
  for (int i = 0; i < 1000; ++i) cards.push_back({ride(0, 8, kHome, static_cast<Station>(1 + i % 5 % 4))});
  const FillModel model = model_of(cards);

  std::vector<Trip> token;
  for (int day = 0; day < 1000; ++day) {
    token.push_back(without_exit(ride(day, 8, kHome, kNone)));
    token.push_back(ride(day, 9, kGym, kHome));
  }
  for (Trip& trip : token) trip.card_type = CardType::single;
  std::map<Station, int> exits;
  for (const Trip& trip : repaired(token, model)) ++exits[trip.exit_station];
  EXPECT_NEAR(exits[kWork], 400, 60);
  EXPECT_NEAR(exits[kGym], 200, 50);
}

TEST(Repair, LearnsFromTheRunAndScoresItselfHonestly) {
  // In this city nobody enters where they last left, against all that the untrained model expects.
  std::vector<std::vector<Trip>> cards(400);
  for (std::size_t card = 0; card < cards.size(); ++card) {
    Random random(1, "city", card);
    const auto anywhere = [&] { return static_cast<Station>(random.below(60)); };
    const Station home = anywhere();
    const Station work = anywhere();
    for (int day = 0; day < 10; ++day) {
      cards[card].push_back(ride(day, 8, home, random.chance(0.8) ? work : anywhere()));
      cards[card].push_back(ride(day, 10, anywhere(), anywhere()));
    }
  }
  RideSample sample = sample_of(cards);
  HiddenFields hidden(sample, {}, {});
  const FillModel model = trained(hidden);
  FillModel untrained;
  untrained.crowd = model.crowd;
  const auto total = [&](const FillModel& scored) {
    FillScore sum{};
    for (const FillScore& score : hidden.score(scored, FillMethod::model, false)) {
      sum.hidden += score.hidden;
      sum.right += score.right;
      sum.confidence_sum += score.confidence_sum;
    }
    return std::pair(1. * sum.right / sum.hidden, sum.confidence_sum / sum.hidden);
  };
  // Of the four ends of a day, one is certain, one is four times in five, and two are anybody's guess.
  const auto [accuracy, confidence] = total(model);
  EXPECT_NEAR(accuracy, 0.45, 0.07);
  EXPECT_NEAR(confidence, accuracy, 0.06);
  EXPECT_GT(std::abs(total(untrained).second - total(untrained).first), 0.1);
}

TEST(Repair, AModelServesARunWithOtherCodes) {
  FillModel model = model_of({{ride(0, 8, kHome, kWork, 20)}, {ride(0, 8, kHome, kGym, 50)}});
  model.crowd.renumber({Station{5}, Station{3}, kNone});
  EXPECT_EQ(model.crowd.typical_seconds(Station{3}, Station{5}), 20 * kMinute);
  EXPECT_EQ(repaired({ride(0, 8, Station{5}, kNone, 21)}, model)[0].exit_station, Station{3});
}

/// `ids` in order, each with the station at which it was seen, or none.
std::vector<Station> placed(const std::vector<std::pair<std::string, Station>>& devices) {
  std::vector<std::string> ids;
  std::vector<Sighting> sightings;
  for (const auto& [id, station] : devices) {
    if (station != kNone) sightings.push_back({static_cast<Device>(ids.size()), station});
    ids.push_back(id);
  }
  std::vector<Station> stations;
  for (const DevicePlace& place : place_devices(ids, sightings, 0.98)) stations.push_back(place.station);
  return stations;
}

TEST(Devices, StandWithThoseOfTheirPrefixIfPrefixesTellStationsApart) {
  EXPECT_THAT(placed({{"263027101", kHome},
                      {"263027121", kHome},
                      {"263027205", kNone},
                      {"263028101", kWork},
                      {"263029101", kNone},
                      {"268011101", kGym},
                      {"268012101", kNone}}),
              ElementsAre(kHome, kHome, kHome, kWork, kNone, kGym, kNone));
  EXPECT_THAT(placed({{"101", kHome}, {"102", kWork}, {"103", kNone}}), ElementsAre(kHome, kWork, kNone));
}

TEST(Devices, GateNumbersThatEveryStationHasTellNothing) {
  const std::vector<std::string> ids{"G1", "G2", "G3"};
  const std::vector<Sighting> sightings{
      {Device{0}, kHome}, {Device{0}, kWork}, {Device{1}, kHome}, {Device{1}, kWork}, {Device{2}, kHome}};
  EXPECT_EQ(place_devices(ids, sightings, 0.98)[2].station, kNone);
}

TEST(Quality, FindsFaultyDaysAndSilentStations) {
  std::map<Day, DayRecords> days;
  for (int day = 0; day < 21; ++day) {
    days[kMonday + day] = day % 7 < 5 ? DayRecords{1000, 5, {900, 98, 2}} : DayRecords{300, 0, {200, 100}};
  }
  days.erase(kMonday + 1);
  days.erase(kMonday + 2);
  days[kMonday + 7] = {2000, 0, {1800, 200}};
  days[kMonday + 9].copies = 1000;
  days[kMonday + 11] = {50, 0, {50}};
  days[kMonday + 15] = days[kMonday + 16] = {1000, 0, {1000}};
  const auto on = [](int first, int last) { return DayRange{kMonday + first, kMonday + last}; };
  EXPECT_THAT(find_faults(days, calendar(), {}),
              ElementsAre(Finding{Fault::missing_day, on(1, 2), {}, 0, 2000},
                          Finding{Fault::doubled_day, on(7, 7), {}, 2000, 1000},
                          Finding{Fault::doubled_day, on(9, 9), {}, 2000, 1000},
                          Finding{Fault::thin_day, on(11, 11), {}, 50, 1000},
                          Finding{Fault::silent_station, on(15, 16), 1, 0, 196}));
}

}  // namespace
}  // namespace fareflow::metro
