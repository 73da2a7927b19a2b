#include "metro/trips/pairing.hpp"

#include <algorithm>
#include <sstream>

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "support/times.hpp"

namespace fareflow::metro {
namespace {

/// Taps written as `in A 08:00, out B 08:30:15, on C 09:00, off ? 09:20`, where `?` is a blank station.
std::vector<Tap> taps_of(const std::string& text) {
  std::vector<Tap> taps;
  std::istringstream words(text);
  for (std::string action, station, time; words >> action >> station >> time;) {
    if (time.ends_with(',')) time.pop_back();
    taps.push_back({.time = testing::at("2019-01-07 " + time),
                    .station = station == "?" ? Station::none : static_cast<Station>(station[0] - 'A'),
                    .action = action == "in"    ? Action::entry
                              : action == "out" ? Action::exit
                              : action == "on"  ? Action::board
                                                : Action::alight,
                    .mode = action == "in" || action == "out" ? Mode::metro : Mode::bus});
  }
  return taps;
}

std::vector<Trip> trips_of(std::vector<Tap> taps) {
  sort_taps(taps);
  remove_repeats(taps, {});
  std::vector<Trip> trips;
  pair_taps(taps, {}, trips);
  return trips;
}

/// `A>B` is a metro trip, `A~B` a bus trip, and `A>-` an entry with no exit.
std::string sketch(const std::vector<Trip>& trips) {
  const auto end = [](Seconds time, Station station) {
    return time == kNoTime ? '-' : station == Station::none ? '?' : static_cast<char>('A' + index(station));
  };
  std::string text;
  for (const Trip& trip : trips) {
    if (!text.empty()) text += ' ';
    text += {end(trip.entry_time, trip.entry_station), trip.mode == Mode::metro ? '>' : '~',
             end(trip.exit_time, trip.exit_station)};
  }
  return text;
}

std::string paired(const std::string& text) { return sketch(trips_of(taps_of(text))); }

TEST(Pairing, PairsAnEntryWithTheNextExitWithinTheLimit) {
  EXPECT_EQ(paired("out B 08:30, in A 08:01, in B 18:00, out A 21:00"), "A>B B>A");
  EXPECT_EQ(paired("in A 08:00, out B 11:00:01"), "A>- ->B");
  EXPECT_EQ(paired("in A 08:00, in C 08:10, out B 08:30, out D 08:50"), "A>- C>B ->D");
}

TEST(Pairing, KeepsTheModesApart) {
  EXPECT_EQ(paired("in A 08:00, on X 08:10, out B 08:30, on Y 08:40, off Z 09:00"), "A>B X~- Y~Z");
}

TEST(Pairing, AlightsOnlyFromTheLineThatWasBoarded) {
  auto taps = taps_of("on X 08:10, off Y 08:30");
  taps[0].line = Line{1};
  taps[1].line = Line{2};
  EXPECT_EQ(sketch(trips_of(taps)), "X~- -~Y");
}

TEST(Pairing, OrdersTapsOfOneMinuteByWhatSurroundsThem) {
  EXPECT_EQ(paired("in A 08:01, in B 08:30, out B 08:30, out C 08:50"), "A>B B>C");
  EXPECT_EQ(paired("in B 08:30, out B 08:30, out C 08:50"), "->B B>C");
  EXPECT_EQ(paired("out B 08:30, in B 08:30, in B 08:45, out C 08:55"), "B>B B>C");
}

TEST(Pairing, KeepsEveryRideWhenTimesAreWholeHours) {
  EXPECT_EQ(paired("in A 00:00, in B 00:00, out A 00:00, out B 00:00"), "A>B B>A");
  EXPECT_EQ(paired("in A 08:00, in A 08:00, out B 08:00, out B 08:00"), "A>B A>B");
  EXPECT_EQ(paired("in C 07:00, in A 08:00, out A 08:00, out B 08:00"), "C>A A>B");
}

TEST(Pairing, DropsRepeatsAndKeepsTheFirstTimeAndAnyStation) {
  const auto trips = trips_of(taps_of("in ? 08:00:01, in A 08:00:09, out B 08:30:00, out B 08:31:00"));
  ASSERT_EQ(sketch(trips), "A>B");
  EXPECT_EQ(trips[0].exit_time - trips[0].entry_time, 30 * kMinute - 1);
  EXPECT_EQ(paired("in A 08:00:01, out A 08:00:20, in A 08:00:40, out B 08:30"), "A>A A>B");
  EXPECT_EQ(paired("on X 08:00:01, on X 08:00:04"), "X~- X~-");
}

TEST(Pairing, ChargesTheFareOnce) {
  auto taps = taps_of("in A 08:01, out B 08:30, in B 18:00, out A 18:30");
  taps[0].fare = 0;
  taps[1].fare = taps[2].fare = taps[3].fare = 4;
  for (const Trip& trip : trips_of(taps)) EXPECT_EQ(trip.fare, 4);
}

TEST(Pairing, ASharedIdHasNoRepeats) {
  std::vector<Tap> taps(20'000, {.station = Station{0}});
  for (std::size_t i = 0; i < taps.size(); ++i) taps[i].time = static_cast<Seconds>(i);
  EXPECT_TRUE(is_shared_id(taps, {}));
  EXPECT_EQ(trips_of(taps).size(), taps.size());
}

TEST(Pairing, UsesEveryTapOnceWhateverTheOrderOfRows) {
  for (std::uint64_t card = 0; card < 300; ++card) {
    Random random(1, "pairing", card);
    std::vector<Tap> taps(random.between(1, 20));
    for (Tap& tap : taps) {
      const auto action = random.below(4);
      tap = {.time = random.below(8) * kHour,
             .station = static_cast<Station>(random.between(-1, 2)),
             .action = static_cast<Action>(action),
             .mode = action < 2 ? Mode::metro : Mode::bus};
    }
    const auto trips = trips_of(taps);
    std::size_t times = 0;
    for (const Trip& trip : trips) times += trip.entry_time == kNoTime || trip.exit_time == kNoTime ? 1 : 2;
    EXPECT_EQ(times, taps.size());
    EXPECT_TRUE(std::ranges::is_sorted(trips, {}, &Trip::known_time));
    std::ranges::reverse(taps);
    EXPECT_EQ(sketch(trips_of(taps)), sketch(trips));
  }
}

}  // namespace
}  // namespace fareflow::metro
