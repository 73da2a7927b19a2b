#include <gtest/gtest.h>

#include "core/calendar.hpp"
#include "core/days.hpp"
#include "core/geography.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "support/times.hpp"

namespace fareflow {
namespace {

using testing::at;
using testing::day;

TEST(Time, CountsFrom1970InBothDirections) {
  EXPECT_EQ(at("2019-01-05 07:03:09"), 1546671789);
  EXPECT_EQ(format_time(-1), "1969-12-31 23:59:59");
  EXPECT_EQ(weekday_of(day("1900-01-01")), 0);
  EXPECT_EQ(weekday_of(day("2019-01-06")), 6);
}

TEST(Time, RefusesDatesThatDoNotExist) {
  EXPECT_TRUE(to_day({2020, 2, 29}));
  EXPECT_FALSE(to_day({2100, 2, 29}));
  EXPECT_FALSE(to_day({2019, 257, 1}));
  EXPECT_FALSE(to_day({1899, 12, 31}));
}

TEST(Calendar, ChinaWorksSomeSundays) {
  const Calendar china(*built_in_calendar("CN"));
  EXPECT_TRUE(china.is_holiday(day("2013-04-04")));
  EXPECT_TRUE(china.is_workday(day("2013-04-07")));
  EXPECT_TRUE(china.is_workday(day("2018-12-29")));
  EXPECT_EQ(china.workdays_between(new_year(2019), new_year(2020)), 250);
}

TEST(Calendar, ABreakTakesInTheWeekendThatItTouches) {
  const Calendar china(*built_in_calendar("CN"));
  const Break* qingming = china.break_at(day("2019-04-07"));
  ASSERT_NE(qingming, nullptr);
  EXPECT_EQ(qingming->days, (DayRange{day("2019-04-05"), day("2019-04-07")}));
  EXPECT_EQ(china.break_at(day("2019-04-13")), nullptr);
  EXPECT_EQ(china.breaks_from(day("2019-04-08")).front().name, "labour_day");
}

TEST(Calendar, TheLaterEntryHolds) {
  const Day monday = day("2019-03-04");
  EXPECT_TRUE(Calendar({{monday, true, ""}, {monday, false, ""}}).is_workday(monday));
}

TEST(Geography, UndoesTheChineseShifts) {
  const Position beijing{39.91, 116.39};
  EXPECT_LT(distance_metres(to_wgs84({39.9114007, 116.3962408}, Coordinates::gcj02), beijing), 0.05);
  EXPECT_LT(distance_metres(to_wgs84({39.917741, 116.402615}, Coordinates::bd09), beijing), 3);
  EXPECT_EQ(to_wgs84({51.5, -0.1}, Coordinates::gcj02).lat, 51.5);
}

TEST(Geography, ADegreeOfLatitudeIs111Kilometres) {
  EXPECT_NEAR(distance_metres({10, 5}, {11, 5}), 111195, 1);
}

TEST(Random, DependsOnItsKeyAlone) {
  EXPECT_EQ(Random(1, "a", 2).bits(), Random(1, "a", 2).bits());
  EXPECT_NE(Random(1, "a", 2).bits(), Random(2, "a", 1).bits());
  EXPECT_NE(Random(1, "a", 2).bits(), Random(1, "b", 2).bits());
}

TEST(Text, HasOneSpelling) {
  EXPECT_EQ(normalise("\u3000１２ａ\u200b\u00a0"), "12a");
  EXPECT_EQ(normalise("Cre\u0301teil"), "Cr\u00e9teil");
  EXPECT_EQ(fold(" STUDENT"), "student");
}

TEST(Text, NearestCountsCharactersNotBytes) {
  const std::vector<std::string> names{"ab", "罗湖", "老街"};
  EXPECT_EQ(nearest("罗湖站", names), "罗湖");
  EXPECT_EQ(nearest("老", names), "老街");
}

TEST(Days, StrayOnesAreNotFullEvenIfTheyAreTheMost) {
  EXPECT_EQ(full_days({{1, 1}, {2, 1}, {3, 2}, {50, 100}, {51, 30}}), (std::vector<Day>{50, 51}));
  EXPECT_EQ(full_days({{1, 1}, {9, 3}}), (std::vector<Day>{1, 9}));
  EXPECT_TRUE(full_days({}).empty());
}

}  // namespace
}  // namespace fareflow
