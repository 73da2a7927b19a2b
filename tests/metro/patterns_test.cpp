#include <cmath>
#include <string>

#include <gtest/gtest.h>

#include "metro/days/line_legs.hpp"
#include "metro/days/timetable.hpp"
#include "metro/patterns/express.hpp"
#include "metro/patterns/periods.hpp"
#include "metro/patterns/rules.hpp"
#include "support/metro.hpp"

namespace fareflow::metro {
namespace {

using testing::station;

TEST(LineLegs, FollowThePathWithTheFewestSections) {
  // Line 0 runs A-B-C-D-E-F, and line 1 cuts from B to E.
  const LineLegs legs(network::build_graph(testing::network_rows({"ABCDEF", "BE"}), {}, {}));
  const auto spell = [&](char origin, char destination) {
    std::string text;
    for (const LineLegs::Step& step : legs.between(station(origin), station(destination))) {
      const LineLeg& leg = legs.leg(step);
      const Service& service = legs.services()[leg.service];
      text +=
          std::string{static_cast<char>('A' + index(leg.board)), static_cast<char>('A' + index(leg.alight))} +
          std::to_string(index(service.line)) + (service.direction == 0 ? ">" : "<");
    }
    return text;
  };
  EXPECT_EQ(spell('A', 'F'), "AB0>BE1>EF0>");
  EXPECT_EQ(spell('D', 'A'), "DA0<");
  EXPECT_EQ(spell('A', 'A') + spell('A', 'Z'), "");
  EXPECT_EQ(legs.leg(legs.between(station('D'), station('A'))[0]).run_seconds, 360);
}

TEST(Timetable, SplitsADayWhereDemandChanges) {
  const std::vector<double> demand{0, 0, 100, 100, 900, 950, 300, 310, 290, 800, 820, 90, 110, 0};
  EXPECT_EQ(split_day(demand, kHour, {}),
            (std::vector<SlotRange>{{2, 4}, {4, 6}, {6, 9}, {9, 11}, {11, 13}}));
  EXPECT_EQ(split_day(demand, kHour, {.max_periods = 2}).size(), 2);
  EXPECT_EQ(split_day(std::vector<double>(10, 7), kHour, {}), (std::vector<SlotRange>{{0, 10}}));
  EXPECT_TRUE(split_day(std::vector<double>(10, 0), kHour, {}).empty());
}

TEST(Timetable, TheHeadwayCarriesTheLoadWithinItsBounds) {
  EXPECT_EQ(headway_for(20'000, 1000, {}), 180);
  EXPECT_EQ(headway_for(20'000, 1000, {.load_factor = 0.8}), 144);
  EXPECT_EQ(headway_for(90'000, 1000, {}), 90);
  EXPECT_EQ(headway_for(0, 1000, {}), 600);
}

TEST(Periods, CoverTheServiceDay) {
  const Periods periods{.length = 3 * kHour};
  std::vector<Seconds> hours;
  for (int period = 0; period <= periods.count(); ++period) hours.push_back(periods.start(period) / kHour);
  EXPECT_EQ(hours, (std::vector<Seconds>{3, 6, 9, 12, 15, 18, 21, 22, 27}));
  for (Seconds time = 3 * kHour; time < 27 * kHour; time += 599) {
    EXPECT_TRUE(periods.start(periods.of(time)) <= time && time < periods.end(periods.of(time)));
  }
}

TEST(Periods, ShareATimeNearABoundary) {
  const auto spell = [](int hour, int minute) {
    std::string text;
    for (const auto [period, degree] : Periods().fuzzy(hour * kHour + minute * kMinute)) {
      if (degree > 0) text += std::to_string(period) + ":" + std::to_string(degree) + " ";
    }
    return text;
  };
  EXPECT_EQ(spell(7, 30), "1:100 ");
  EXPECT_EQ(spell(7, 45), "1:75 2:25 ");
  EXPECT_EQ(spell(8, 0), "2:50 1:50 ");
  EXPECT_EQ(spell(3, 0) + spell(26, 59), "0:100 9:100 ");
}

TEST(Rules, HaveTheSupportConfidenceAndJMeasureWorkedByHand) {
  // Windows of one period, and a quiet and a busy pattern. A busy period is always followed by a quiet one.
  const RuleSettings settings{.window = 1, .within = 1};
  const CMeans patterns{{{0}, {1}}};
  const PatternSeries trace = trace_patterns({{1, 0, 0}, {0, 1, 0}}, patterns, settings);
  const Rule rule = best_rules(trace, trace, settings).front();
  EXPECT_EQ(std::tie(rule.first, rule.then, rule.support, rule.confidence, rule.prior),
            std::tuple(1, 0, 2, 1, 0.75));
  EXPECT_DOUBLE_EQ(rule.j_measure, 0.5 * std::log2(1 / 0.75));
}

TEST(Rules, FindThatOneStationsCrowdComesToAnother) {
  const RuleSettings settings{.window = 1, .patterns = 2, .within = 1};
  const std::vector<Matrix> series{relative_series({{9, 1, 1, 1}, {1, 9, 1, 1}, {1, 1, 9, 1}}),
                                   relative_series({{10, 90, 10, 10}, {10, 10, 90, 10}, {10, 10, 10, 90}})};
  const CMeans patterns = fit_patterns(series, settings);
  EXPECT_EQ(describe_pattern(patterns.centres.row(1)), "high_steady");
  const Rule rule = best_rules(trace_patterns(series[0], patterns, settings),
                               trace_patterns(series[1], patterns, settings), settings)
                        .front();
  EXPECT_EQ(std::tie(rule.first, rule.then), std::tuple(1, 1));
  EXPECT_NEAR(rule.confidence, 1, 1e-6);
}

/// Stations in a row, with the same passengers between any two, and more between some.
ExpressLine straight_line(std::size_t stations, double everywhere, const std::vector<std::size_t>& hubs) {
  ExpressLine line{std::vector<bool>(stations), {}, 240};
  line.terminal.front() = line.terminal.back() = true;
  for (std::size_t board = 0; board < stations; ++board) {
    std::vector<std::size_t> passed;
    for (std::size_t alight = board + 1; alight < stations; passed.push_back(alight++)) {
      const bool busy = std::ranges::count(hubs, board) + std::ranges::count(hubs, alight) == 2;
      line.flows.push_back({board, alight, passed, busy ? 1000 : everywhere});
    }
  }
  return line;
}

TEST(Express, SavesAndLosesTheMinutesWorkedByHand) {
  // Half of the 1,000 through passengers meet the express and gain 60 s; the others are held for 80 * 60 /
  // 480 s. Half of the 2 * 10 others meet it too, and wait 240 s more.
  const ExpressPlan plan =
      assess_express(straight_line(3, 10, {0, 2}), {1, 1, {true, false, true}}, {.overtake_seconds = 80});
  EXPECT_DOUBLE_EQ(plan.minutes_saved, 1000 * (60 - 10) / 2.0 / 60);
  EXPECT_DOUBLE_EQ(plan.minutes_lost, 20 * 120 / 60.0);
  EXPECT_EQ(plan.passengers_losing, 20);
}

TEST(Express, StopsWhereAFullSearchWould) {
  const ExpressLine line = straight_line(9, 15, {0, 3, 8});
  const ExpressPlan best = propose_express(line, {}).front();
  EXPECT_GT(best.net_minutes(), 0);
  EXPECT_EQ(best.stops, (std::vector<bool>{true, false, false, true, false, false, false, false, true}));
  for (unsigned chosen = 0; chosen < 1U << 7; ++chosen) {
    ExpressPlan other{best.expresses, best.locals, line.terminal};
    for (unsigned i = 0; i < 7; ++i) other.stops[i + 1] = (chosen >> i & 1) != 0;
    EXPECT_LE(assess_express(line, other, {}).net_minutes(), best.net_minutes());
  }
}

TEST(Express, DoesNotPayWhereDemandIsEven) {
  EXPECT_LT(propose_express(straight_line(8, 100, {}), {}).front().net_minutes(), 0);
  EXPECT_TRUE(propose_express(straight_line(2, 100, {}), {}).empty());
}

}  // namespace
}  // namespace fareflow::metro
