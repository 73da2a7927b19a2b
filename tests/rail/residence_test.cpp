#include "rail/residence.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "rail/histories.hpp"
#include "rail/history.hpp"

namespace fareflow::rail {
namespace {

std::string route(const std::vector<Ticket>& history) {
  std::string text;
  for (const Ticket& ticket : history) text += {letter(ticket.from), letter(ticket.to), ' '};
  return text.substr(0, text.size() - 1);
}

std::string sorted(const std::string& text) {
  std::vector<Ticket> history = tickets(text);
  HistorySorter().sort(history);
  return route(history);
}

TEST(History, OrdersTicketsOfOneDateSoThatTheyConnect) {
  EXPECT_EQ(sorted("BA 2019-03-04, CB 2019-03-04, DC 2019-03-04"), "DC CB BA");
  EXPECT_EQ(sorted("AB 2019-03-04, BA 2019-03-04, CB 2019-03-01"), "CB BA AB");
  EXPECT_EQ(sorted("AB 2019-03-04, BA 2019-03-04, BC 2019-03-09"), "BA AB BC");
  EXPECT_EQ(sorted("AC 2019-03-04, CA 2019-03-04, BC 2019-03-09, CB 2019-03-09"), "CA AC CB BC");
  EXPECT_EQ(sorted("AB 2019-03-04, BC 2019-03-04, BD 2019-03-04, DB 2019-03-04"), "AB BD DB BC");
  EXPECT_EQ(sorted("AB 2019-03-04, CD 2019-03-04, EC 2019-03-01"), "EC CD AB");
}

TEST(History, DoesNotDependOnTheOrderGiven) {
  HistorySorter sorter;
  for (int number = 0; number < 500; ++number) {
    std::vector<Ticket> forwards = random_history(number);
    for (Ticket& ticket : forwards) ticket.departure -= ticket.departure % (30 * kDay);
    std::vector<Ticket> backwards(forwards.rbegin(), forwards.rend());
    sorter.sort(forwards);
    sorter.sort(backwards);
    ASSERT_EQ(route(forwards), route(backwards));
    ASSERT_TRUE(std::ranges::is_sorted(forwards, {}, &Ticket::departure));
  }
}

TEST(History, ConnectsAHugeWalkOnOneDate) {
  Random random(1, "walk", 0);
  std::vector<Ticket> walk(20'000);
  City here = city('A');
  for (Ticket& ticket : walk) {
    ticket = {.departure = 0, .from = here, .to = static_cast<City>(random.below(300))};
    here = ticket.to;
  }
  HistorySorter().sort(walk);
  for (std::size_t i = 1; i < walk.size(); ++i) ASSERT_EQ(walk[i].from, walk[i - 1].to);
}

std::string homes(const std::string& text, const Passenger& passenger = {},
                  const Context& context = years(2019, 2019)) {
  ResidenceFinder finder(context);
  std::string found;
  for (const Residence& home : finder.find(tickets(text), passenger)) found += letter(home.city);
  return found;
}

TEST(Residence, OfOneTicketIsTheNativePlaceIfThatIsAnEndElseTheOrigin) {
  EXPECT_EQ(homes("AB 2019-06-20"), "A");
  EXPECT_EQ(homes("AB 2019-06-20", {.native = city('B')}), "B");
  EXPECT_EQ(homes("AB 2019-06-20", {.native = city('C')}), "A");
}

TEST(Residence, OfAMigrantIsNotWhereSpringFestivalIsSpent) {
  EXPECT_EQ(homes("AB 2019-01-28, BA 2019-02-20", {.native = city('B')}), "A");
}

TEST(Residence, OfAStudentIsTheSchool) {
  EXPECT_EQ(homes("BA 2019-02-24 s, AB 2019-07-05 s", {.native = city('B')}), "A");
}

TEST(Residence, IsNeitherTheHubNorThePlaceOfWork) {
  std::string weeks;
  for (Day monday = testing::day("2019-01-07"); monday < testing::day("2019-12-20"); monday += 7) {
    weeks += fmt::format("AB {0} 07:00, BC {0} 09:00, CB {1} 17:00, BA {1} 19:00,", format_date(monday),
                         format_date(monday + 4));
  }
  EXPECT_EQ(homes(weeks), "A");
}

TEST(Residence, LeansOnOtherYearsYetFollowsAMove) {
  const Context context = years(2018, 2019);
  const std::string in_b = "BC 2018-03-05, CB 2018-03-07, BD 2018-10-15, DB 2018-10-17, ";
  EXPECT_EQ(homes(in_b + "AB 2019-06-20", {}, context), "BB");
  EXPECT_EQ(homes("AB 2019-06-20", {.previous = {2018, city('B'), 0.99F}}), "B");
  EXPECT_EQ(
      homes(in_b + "BA 2019-01-20, AC 2019-05-13, CA 2019-05-15, AB 2019-10-01, BA 2019-10-06", {}, context),
      "BA");
}

TEST(Residence, NeedsOnlyWeeksOfData) {
  const Context weeks(china(), {testing::day("2019-12-10"), testing::day("2020-01-20")});
  EXPECT_EQ(homes("AB 2019-12-29, BA 2020-01-03", {}, weeks), "AA");
  const Context days(china(), {testing::day("2019-03-04"), testing::day("2019-03-08")});
  EXPECT_EQ(homes("AB 2019-03-04, BA 2019-03-06, AC 2019-03-06, CA 2019-03-08", {}, days), "A");
  EXPECT_EQ(homes("AB 2019-03-04, BA 2019-03-08", {}, days), "A");
}

TEST(Evidence, CountsStaysAndVisitsButNoTransfers) {
  const Context context = years(2019, 2019);
  Evidence evidence(context, {});
  evidence.gather(tickets("AB 2019-03-01, BC 2019-03-01 03:00, CA 2019-03-04 03:00"));
  const auto found = evidence.of(evidence.years()[0]);
  EXPECT_FLOAT_EQ(found[0].open_days, 59 + 302.875);
  EXPECT_EQ(found[0].visits, 2);
  EXPECT_EQ(found[1].visits, 0);
  EXPECT_FLOAT_EQ(found[2].stay_days, 3);
  EXPECT_EQ(found[2].weekend_nights, 1);
}

TEST(Evidence, CountsCloseCitiesTogetherUnlessATicketJoinsThem) {
  const std::vector<Position> cities = {{30, 120}, {30.2, 120}, {40, 116}};
  const Context context = years(2019, 2019, cities);
  const auto visits_of_a = [&](const std::string& text) {
    Evidence evidence(context, {});
    evidence.gather(tickets(text));
    return evidence.of(evidence.years()[0])[0].visits;
  };
  const std::string trips = "AC 2019-03-01, CB 2019-03-04, AC 2019-06-01, CA 2019-06-04";
  EXPECT_EQ(visits_of_a(trips), 4);
  EXPECT_EQ(visits_of_a(trips + ", AB 2019-09-02"), 4);
}

}  // namespace
}  // namespace fareflow::rail
