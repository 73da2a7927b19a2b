#include <gtest/gtest.h>

#include "rail/chains.hpp"
#include "rail/histories.hpp"
#include "rail/history.hpp"

namespace fareflow::rail {
namespace {

const std::vector<Residence> kAlwaysA = {{2019, city('A'), 1}, {2020, city('A'), 1}};

std::vector<Ring> rings_of(const std::vector<Ticket>& history, const std::vector<Residence>& homes = kAlwaysA,
                           const RingSettings& settings = {}) {
  const Context context = years(2019, 2020);
  RingFinder finder(context, settings);
  const auto rings = finder.find(history, homes);
  return {rings.begin(), rings.end()};
}

/// Each ring's cities, joined by `-` for a ticket and by `~` for a gap.
std::string sketch(const std::string& text, const std::vector<Residence>& homes = kAlwaysA,
                   const RingSettings& settings = {}) {
  const std::vector<Ticket> history = tickets(text);
  std::string drawn;
  for (const Ring& ring : rings_of(history, homes, settings)) {
    drawn += {' ', letter(ring.home)};
    for_each_edge(ring, history,
                  [&](City, City to, const Ticket* ticket) { drawn += {ticket ? '-' : '~', letter(to)}; });
  }
  return drawn.substr(1);
}

TEST(Rings, EndOnComingHomeAndStartOnLeavingIt) {
  EXPECT_EQ(sketch("AB 2019-03-04, BA 2019-03-05 10:00, AC 2019-03-05 10:30, CA 2019-03-06"), "A-B-A A-C-A");
  EXPECT_EQ(sketch("AB 2019-03-04, AC 2019-03-05"), "A-B~A A-C~A");
  EXPECT_EQ(sketch("BA 2019-03-04, CA 2019-03-05"), "A~B-A A~C-A");
}

TEST(Rings, KeepSameCityLegsThatBelongTogether) {
  EXPECT_EQ(sketch("AB 2019-03-04, BA 2019-03-05 10:00, AA 2019-03-05 12:00"), "A-B-A-A");
  EXPECT_EQ(sketch("AB 2019-03-04, BA 2019-03-05 10:00, AA 2019-03-05 19:00"), "A-B-A A-A");
  EXPECT_EQ(sketch("AA 2019-03-04 08:00, AA 2019-03-04 18:00, AA 2019-03-05 08:00"), "A-A-A A-A");
}

TEST(Rings, SplitAtALongSilenceButNotAStudentsSummer) {
  EXPECT_EQ(sketch("AB 2019-03-04, CA 2019-03-08"), "A-B~C-A");
  EXPECT_EQ(sketch("AB 2019-03-04, CA 2019-05-08"), "A-B~A A~C-A");
  EXPECT_EQ(sketch("AB 2019-03-04, BA 2019-09-08"), "A-B~A A~B-A");
  EXPECT_EQ(sketch("AB 2019-06-10 s, BA 2019-09-15 s"), "A-B-A");
}

TEST(Rings, CrossNewYearAndEndAtEitherHome) {
  const std::vector<Residence> mover = {{2019, city('A'), 1}, {2020, city('C'), 1}};
  EXPECT_EQ(sketch("AB 2019-12-29, BA 2020-01-03"), "A-B-A");
  EXPECT_EQ(sketch("AB 2019-12-29, BC 2020-01-03, CD 2020-01-09", mover), "A-B-C C-D~C");
  EXPECT_EQ(sketch("AB 2019-12-29, BA 2020-01-03, AC 2020-01-09", mover), "A-B-A C~A-C");
  EXPECT_EQ(sketch("AC 2019-05-06, CA 2019-05-08, AC 2019-12-20, CD 2020-02-03", mover), "A-C-A A-C C-D~C");
  EXPECT_EQ(rings_of(tickets("AB 2019-12-29, BA 2020-01-03"))[0].year, 2019);
}

TEST(Rings, OfThePlainBaselineKnowOnlyTime) {
  EXPECT_EQ(sketch("AB 2019-03-04, BA 2019-03-05, AC 2019-03-07, CA 2019-03-20", kAlwaysA,
                   {.method = RingMethod::plain}),
            "A-B-A-C~A A~C-A");
}

/// A ticket every `days` days from March 2019 along `route`, where a space skips a ticket.
std::vector<Ticket> along(const std::string& route, int days = 2) {
  std::vector<Ticket> history;
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    if (route[i] == ' ' || route[i + 1] == ' ') continue;
    const Day day = testing::day("2019-03-01") + static_cast<int>(i) * days;
    history.push_back({.departure = start_of(day), .from = city(route[i]), .to = city(route[i + 1])});
  }
  return history;
}

TEST(Rings, HaveATopologyAndASignature) {
  const auto shape = [](const std::string& route) {
    const Ring ring = rings_of(along(route)).at(0);
    return std::string(kTopologyNames[index(ring.topology)]) + " " + std::string(letters_of(ring));
  };
  EXPECT_EQ(shape("AA"), "same_city AA");
  EXPECT_EQ(shape("AF"), "round_trip ABA");
  EXPECT_EQ(shape("AFFA"), "round_trip ABA");
  EXPECT_EQ(shape("AF DA"), "triangle ABCA");
  EXPECT_EQ(shape("AFDEA"), "quadrilateral ABCDA");
  EXPECT_EQ(shape("AFDEBA"), "polygon ABCDEA");
  EXPECT_EQ(shape("AFDFA"), "figure_eight ABCBA");
  EXPECT_EQ(shape("ABCDEFGHIJKLMA"), "polygon ABCDEFGHIJK+");
}

TEST(Rings, HaveTheirLongestStayAsMainDestination) {
  const auto main = [](const std::string& text) {
    return letter(rings_of(tickets(text))[0].main_destination);
  };
  EXPECT_EQ(main("AB 2019-03-04, BC 2019-03-05, CD 2019-03-09, DA 2019-03-10"), 'C');
  EXPECT_EQ(main("AB 2019-03-04 08:00, BC 2019-03-04 10:00"), 'C');
  EXPECT_EQ(main("CB 2019-03-04 08:00, BA 2019-03-04 10:00"), 'C');
}

TEST(Rings, HoldTheirInvariantsOnAnyHistory) {
  const Context context = years(2018, 2030);
  HistorySorter sorter;
  ResidenceFinder residences(context);
  RingFinder finder(context);
  for (int number = 0; number < 3000; ++number) {
    SCOPED_TRACE(number);
    std::vector<Ticket> history = random_history(number);
    sorter.sort(history);
    const auto homes = residences.find(history);
    const auto home_in = [&](int year) { return std::ranges::find(homes, year, &Residence::year)->city; };
    for (const Residence& home : homes) ASSERT_TRUE(home.confidence > 0 && home.confidence <= 1);

    int used = 0;
    for (const Ring& ring : finder.find(history, homes)) {
      ASSERT_EQ(ring.first_ticket, used);
      used += ring.tickets;
      ASSERT_EQ(ring.year, context.year_at(ring.start));
      ASSERT_EQ(ring.home, home_in(ring.year));

      std::vector<City> nodes = {ring.home};
      int ends_at_home = 0, changes_at_home = 0;
      bool after_gap = false;
      for_each_edge(ring, history, [&](City from, City to, const Ticket* ticket) {
        EXPECT_EQ(from, nodes.back());
        EXPECT_FALSE(after_gap && !ticket);
        if (nodes.size() > 1 && from == ring.home && ring.end_home == ring.home) {
          EXPECT_TRUE(ticket && from == to) << "only a same-city leg goes on from home";
          ++changes_at_home;
        }
        ends_at_home += (from == ring.home) + (to == ring.home);
        after_gap = !ticket;
        nodes.push_back(to);
      });
      ASSERT_EQ(std::ssize(nodes), ring.tickets + ring.gaps + 1);
      ASSERT_EQ(nodes.back(), ring.end_home);
      if (ring.end_home == ring.home) {
        ASSERT_EQ(ends_at_home, 2 * (1 + changes_at_home));
      } else {
        const auto later_home = [&](const Residence& r) {
          return r.year > ring.year && r.city == ring.end_home;
        };
        ASSERT_TRUE(std::ranges::any_of(homes, later_home));
      }
    }
    ASSERT_EQ(used, std::ssize(history));
  }
}

/// Ester and others' DBSCAN as in textbooks, where one point makes a cluster.
template <class Distance>
std::vector<int> dbscan(int points, float radius, Distance distance) {
  std::vector<int> cluster(points, -1);
  for (int seed = 0, clusters = 0; seed < points; ++seed) {
    if (cluster[seed] >= 0) continue;
    cluster[seed] = clusters++;
    for (std::vector<int> open = {seed}; !open.empty();) {
      const int point = open.back();
      open.pop_back();
      for (int other = 0; other < points; ++other) {
        if (cluster[other] >= 0 || distance(point, other) >= radius) continue;
        cluster[other] = cluster[seed];
        open.push_back(other);
      }
    }
  }
  return cluster;
}

TEST(Rings, AreTheClustersOfTextbookDbscan) {
  const Context context = years(2018, 2030);
  ResidenceFinder residences(context);
  RingFinder finder(context), plain(context, {.method = RingMethod::plain});
  const auto clusters = [](std::span<const Ring> rings) {
    std::vector<int> cluster;
    for (int i = 0; i < std::ssize(rings); ++i) cluster.insert(cluster.end(), rings[i].tickets, i);
    return cluster;
  };
  for (int number = 0; number < 300; ++number) {
    const std::vector<Ticket> history = random_history(number);
    const auto homes = residences.find(history);
    const auto longest_link = [&](int a, int b) {
      float longest = 0;
      for (int i = std::min(a, b); i < std::max(a, b); ++i)
        longest = std::max(longest, finder.links()[i].distance);
      return longest;
    };
    const auto days_apart = [&](int a, int b) {
      return in_days(std::abs(history[a].departure - history[b].departure));
    };
    const auto rings = finder.find(history, homes);
    ASSERT_EQ(clusters(rings), dbscan(history.size(), RingDistance().threshold_days, longest_link));
    ASSERT_EQ(clusters(plain.find(history, homes)),
              dbscan(history.size(), RingSettings().plain_threshold_days, days_apart));
  }
}

TEST(Chains, TakeTheFirstTypeThatHoldsMoreThanHalfOfTheTickets) {
  const auto type = [](const std::string& route, int days = 2) {
    return kChainTypeNames[index(chain_type(rings_of(along(route, days))))];
  };
  EXPECT_EQ(type("ABCDA", 20), "sunflower");
  EXPECT_EQ(type("ABCDA", 19), "carnation");
  EXPECT_EQ(type("ACABABA"), "lantern_lily");
  EXPECT_EQ(type("ABACA"), "dandelion");
  EXPECT_EQ(type("AA"), "dandelion");
  EXPECT_EQ(type("ABCBADA"), "lotus");
  EXPECT_EQ(type("ABCBABCDA"), "agapanthus");
}

}  // namespace
}  // namespace fareflow::rail
