#include "metro/days/day_types.hpp"

#include <cmath>
#include <string>

#include <gtest/gtest.h>

#include "core/codes.hpp"
#include "core/random.hpp"
#include "support/times.hpp"

namespace fareflow::metro {
namespace {

using testing::day;

// A day is a letter: a normal workday, the start and the end of the week, a weekend day or a holiday.
constexpr std::string_view kLetters = "nsewh.";
/// The paper's table, from Monday 2013-03-18 to Sunday 2013-04-14.
const std::string kPaper = "snnnewwsnnnewwsnehhwsnnnneww";
const Day kFirstDay = day("2013-03-18");
const Calendar kChina(*built_in_calendar("CN"));

std::vector<DayType> find_day_types(const DayCounts& counts, const Calendar& calendar,
                                    const DayTypeSettings& settings = {}) {
  const DaySamples samples = sample_days(counts, settings);
  return label_days(counts, samples, cluster_days(samples, settings), calendar);
}

std::string repeat(const std::string& week, int count) {
  return count == 0 ? "" : week + repeat(week, count - 1);
}

/// Simulated counts at 30 stations. Each letter has a pattern of its own, and `drift` bends them all over
/// time.
DayCounts simulate(const std::string& letters, double drift = 0) {
  DayCounts counts;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] == ' ') continue;
    counts.days.push_back(kFirstDay + i);
    const bool off = letters[i] == 'w' || letters[i] == 'h';
    Random base(1, "base", off);
    Random pattern(1, "pattern", letters[i]);
    Random trend(1, "trend", 0);
    Random noise(1, "noise", i);
    for (Matrix* side : {&counts.boardings, &counts.alightings}) {
      std::vector<double> row(30);
      for (double& count : row) {
        const double mean = 2000 * std::exp(base.normal(0, 0.3) + pattern.normal(0, 0.06) +
                                            trend.normal(0, drift) * i / letters.size());
        count = std::round(noise.normal(mean, std::sqrt(mean)));
      }
      side->add_row(row);
    }
  }
  return counts;
}

std::string labels(const std::vector<DayType>& types) {
  std::string text;
  for (const DayType& type : types) text += kLetters[index(type.label)];
  return text;
}

std::string clusters(const std::vector<DayType>& types) {
  std::string text;
  for (const DayType& type : types) text += type.cluster == kOutlier ? '.' : '0' + type.cluster;
  return text;
}

TEST(DayKinds, AreThoseOfThePapersTable) {
  for (int i = 0; i < 28; ++i) EXPECT_EQ(kLetters[index(kind_of(kFirstDay + i, kChina))], kPaper[i]) << i;
}

TEST(DayKinds, ALoneWorkdayEndsAWeekAndALoneHolidayIsOne) {
  const Calendar calendar({{day("2015-11-17"), true}});
  EXPECT_EQ(kind_of(day("2015-11-16"), calendar), DayKind::week_end);
  EXPECT_EQ(kind_of(day("2015-11-17"), calendar), DayKind::holiday);
}

TEST(DayTypes, FindsThePapersFiveByEitherMethod) {
  const DayCounts counts = simulate(kPaper);
  EXPECT_EQ(labels(find_day_types(counts, kChina)), kPaper);
  const DaySamples samples = sample_days(counts, {});
  const Partition found = cluster_days_as_paper(pairwise_distances(samples.features), {.classes = 5});
  EXPECT_EQ(labels(label_days(counts, samples, found, kChina)), kPaper);
}

TEST(DayTypes, FollowTheDataWhenDatesAreSwapped) {
  std::string swapped = kPaper;
  std::swap(swapped[2], swapped[13]);
  std::swap(swapped[7], swapped[24]);
  const std::vector<DayType> types = find_day_types(simulate(swapped), kChina);
  EXPECT_EQ(labels(types), swapped);
  for (int i = 0; i < 28; ++i) EXPECT_EQ(types[i].unusual, swapped[i] != kPaper[i]) << i;
}

TEST(DayTypes, AreNoMoreThanTheDataShows) {
  EXPECT_EQ(clusters(find_day_types(simulate(repeat("nnnnnww", 4)), Calendar())), repeat("0000011", 4));
  EXPECT_EQ(clusters(find_day_types(simulate(repeat("n", 28)), Calendar())), repeat("0", 28));
}

TEST(DayTypes, KnowAHolidayThatTheCalendarLacks) {
  const std::string days = "nnnnnwwnnhhhwwnnnnnww";
  EXPECT_EQ(labels(find_day_types(simulate(days), Calendar())), days);
}

TEST(DayTypes, WorkForAnyNumberOfDays) {
  for (const std::string days : {"", "s", "    ew", " nn", " nnn", " nnn ww"}) {
    std::string expected = days;
    std::erase(expected, ' ');
    EXPECT_EQ(labels(find_day_types(simulate(days), Calendar())), expected);
  }
}

TEST(DayTypes, DaysWithEqualCountsAreOneType) {
  DayCounts counts{.boardings = Matrix(20, 3, 7), .alightings = Matrix(20, 3, 7)};
  for (int i = 0; i < 20; ++i) counts.days.push_back(kFirstDay + i);
  EXPECT_EQ(clusters(find_day_types(counts, Calendar())), repeat("0", 20));
}

TEST(DayTypes, SurviveAYearOfDriftWithGapsAndANewStation) {
  std::string days = repeat("snnneww", 20) + repeat(" ", 14) + repeat("snnneww", 30);
  DayCounts counts = simulate(days, 0.3);
  for (std::size_t row = 0; row < 100; ++row) counts.boardings(row, 4) = counts.alightings(row, 4) = 0;
  std::erase(days, ' ');
  EXPECT_EQ(labels(find_day_types(counts, Calendar())), days);
}

TEST(DayTypes, LoneThinAndHalfEmptyDaysAreOutliers) {
  DayCounts counts = simulate("nnnnnwwnnxnnwwnnnnnwwnnnnnww");
  for (Matrix* side : {&counts.boardings, &counts.alightings}) {
    for (double& count : side->row(0)) count = std::round(count / 100);
    for (double& count : side->row(15)) count = std::round(count / 2);
  }
  EXPECT_EQ(labels(find_day_types(counts, Calendar())), ".nnnnwwnn.nnwwn.nnnwwnnnnnww");
}

TEST(DayTypes, OfFutureDatesFollowDaysOfTheSameKind) {
  const std::vector<DayType> known = find_day_types(simulate(kPaper), kChina);
  std::string forecast;
  // Saturday and Sunday are worked, and Labour Day lasts from Monday to Wednesday.
  for (Day date = day("2013-04-26"); date <= day("2013-05-04"); ++date) {
    forecast += kLetters[index(forecast_day_type(known, date, kChina).label)];
  }
  EXPECT_EQ(forecast, "nnehhwsew");
  EXPECT_EQ(forecast_day_type({known[0]}, day("2013-05-04"), kChina).cluster, kOutlier);
}

}  // namespace
}  // namespace fareflow::metro
