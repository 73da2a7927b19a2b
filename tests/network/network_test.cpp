#include <algorithm>
#include <map>
#include <utility>

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "network/route_finder.hpp"
#include "support/metro.hpp"

namespace fareflow::network {
namespace {

using testing::network_rows;
using testing::station;

/// The route set between the two letters of `pair`, as in "ABC, AD DC".
std::string routes(const MetroGraph& graph, std::string_view pair, const RouteSettings& settings = {}) {
  RouteFinder finder(graph, settings);
  finder.start_from(station(pair[0]));
  std::string text;
  for (const Route& route : finder.routes_to(station(pair[1]))) {
    text += (text.empty() ? "" : ", ") + testing::spell(graph, route);
  }
  return text;
}

const Section& section(const MetroGraph& graph, int line, std::string_view pair) {
  return graph.section(graph.find(Line{line}, station(pair[0]), station(pair[1])));
}

/// Makes the sketched lines branches of line 0.
std::vector<NetworkRow> branches(std::initializer_list<std::string_view> runs) {
  auto rows = network_rows(runs);
  for (NetworkRow& row : rows) row.branch = static_cast<int>(std::exchange(row.line, Line{0})) - 1;
  return rows;
}

TEST(Graph, ALinesTwoDirectionsAsBranchesDoNotDoubleItsTrains) {
  auto rows = branches({"ABC", "CBA"});
  for (NetworkRow& row : rows) row.headway_seconds = 300;
  for (const int row : {3, 4, 5}) rows[row].run_seconds = kNoNumber;
  rows[2].run_seconds = 400;
  const MetroGraph graph = build_graph(rows);
  EXPECT_EQ(section(graph, 0, "CB").run_seconds, 400);
  EXPECT_EQ(graph.sections().size(), 4);
  for (const Section& each : graph.sections()) EXPECT_EQ(each.headway_seconds, 300);
  EXPECT_EQ(routes(graph, "CA"), "CBA");
}

TEST(Graph, RunTimesThatEndWithABlankLeadToTheNextStation) {
  auto rows = network_rows({"ABC"});
  std::tie(rows[0].run_seconds, rows[1].run_seconds, rows[2].run_seconds) = std::tuple(100, 400, kNoNumber);
  const MetroGraph graph = build_graph(rows);
  EXPECT_EQ(section(graph, 0, "AB").run_seconds, 100);
  EXPECT_EQ(section(graph, 0, "CB").run_seconds, 400);
}

TEST(Graph, ALoopIsRiddenEitherWayAndPastItsFirstStation) {
  const MetroGraph graph = build_graph(network_rows({"ABCDEA"}));
  EXPECT_EQ(routes(graph, "EB"), "EAB, EDCB");
  EXPECT_EQ(routes(graph, "BE"), "BAE, BCDE");
  EXPECT_EQ(section(graph, 0, "EA").direction, 0);
  EXPECT_EQ(section(graph, 0, "AE").direction, 1);
}

// The line A-B-C-D, with the spur B-E-F.
TEST(Graph, BranchesMeanTheSameAsWholeRunsOrAsSpurs) {
  auto without_junction = branches({"ABCD", "EF"});
  without_junction[4].sequence = 3;
  without_junction[5].sequence = 4;
  for (const auto& rows : {branches({"ABCD", "ABEF"}), branches({"ABCD", "FEBA"}), branches({"ABCD", "BEF"}),
                           without_junction}) {
    const MetroGraph graph = build_graph(rows);
    EXPECT_EQ(routes(graph, "AF"), "ABEF");
    EXPECT_EQ(routes(graph, "FA"), "FEBA");
    EXPECT_EQ(routes(graph, "DF"), "DCB BEF");
    EXPECT_EQ(section(graph, 0, "EF").direction, 0);
  }
}

TEST(Graph, BranchesAddTheirTrainsOnTheTrunk) {
  auto rows = branches({"ABC", "ABD"});
  for (NetworkRow& row : rows) row.headway_seconds = 600;
  const MetroGraph graph = build_graph(rows);
  EXPECT_DOUBLE_EQ(section(graph, 0, "BA").headway_seconds, 300);
  EXPECT_DOUBLE_EQ(section(graph, 0, "BD").headway_seconds, 600);
}

TEST(Graph, AOneWayBalloonLeadsBackOntoTheLine) {
  auto rows = network_rows({"ABCDB"});
  for (const int i : {2, 3, 4}) rows[i].oneway = true;
  const MetroGraph graph = build_graph(rows);
  EXPECT_EQ(routes(graph, "AD"), "ABCD");
  EXPECT_EQ(routes(graph, "CA"), "CDBA");
}

TEST(Graph, TwoOneWayRunsAreTheTwoDirections) {
  auto rows = branches({"ABC", "CBA"});
  for (NetworkRow& row : rows) row.oneway = true;
  const MetroGraph graph = build_graph(rows);
  EXPECT_EQ(graph.sections().size(), 4);
  EXPECT_EQ(section(graph, 0, "CB").direction, 1);
  EXPECT_EQ(routes(graph, "CA"), "CBA");
}

TEST(Graph, MissingValuesComeFromTheRestOfTheNetwork) {
  auto rows = network_rows({"ABCDEF"});  // 60 s a stop and 60 s a kilometre
  rows[2] = {Line{0}, 3, station('C'), 180, 2000};
  rows[3] = {Line{0}, 4, station('D'), kNoNumber, 3000};
  rows[4] = {Line{0}, 5, station('E'), 90, kNoNumber, kNoNumber, kNoNumber, {0, 0}};
  rows[5] = {Line{0}, 6, station('F'), 0, 0, 0, 0, {0.01, 0}};
  const MetroGraph graph = build_graph(rows);
  EXPECT_NEAR(section(graph, 0, "CD").run_seconds, 240, 1e-6);
  EXPECT_NEAR(section(graph, 0, "ED").metres, 500, 1e-6);
  EXPECT_NEAR(section(graph, 0, "EF").metres, 1112, 1);
  EXPECT_NEAR(section(graph, 0, "EF").run_seconds, 126.7, 0.1);
}

TEST(Graph, EqualPositionsGiveNoLength) {
  auto rows = network_rows({"ABC"});
  for (NetworkRow& row : rows) row.position = {0, 0};
  rows[2].metres = kNoNumber;
  EXPECT_NEAR(section(build_graph(rows), 0, "BC").metres, 1000, 1e-6);
}

TEST(Graph, AClosedSectionLeavesTheRestOfItsLineRunning) {
  const MetroGraph graph = build_graph(network_rows({"ABCDE", "BFC"}), {},
                                       {{{station('C'), station('B')}, {station('D'), station('E')}}});
  EXPECT_EQ(routes(graph, "AD"), "AB BFC CD");
  EXPECT_FALSE(graph.serves(station('E')));
}

TEST(Graph, TwoStationsAtOneSequenceAreAnError) {
  auto rows = network_rows({"ABC"});
  rows[2].sequence = 2;
  EXPECT_THROW(build_graph(rows), InputError);
}

TEST(Routes, ATransferRowServesBothWaysOnlyIfAlone) {
  std::vector<TransferRow> transfers{{station('B'), Line{0}, Line{1}, 40}};
  const auto walk_back = [&] {
    const MetroGraph graph = build_graph(network_rows({"ABC", "BD"}), transfers);
    RouteFinder finder(graph);
    finder.start_from(station('D'));
    const Route route = finder.routes_to(station('A')).front();
    EXPECT_EQ(route.cost_seconds, 2 * 120 + 2 * 150 + 240 + route.walk_seconds);
    EXPECT_EQ(route.changes, 1);
    return route.walk_seconds;
  };
  EXPECT_EQ(walk_back(), 40);
  transfers.push_back({station('B'), Line{1}, Line{0}, 200});
  EXPECT_EQ(walk_back(), 200);
}

TEST(Routes, LinesOnOneStationPathMakeOneRoute) {
  const MetroGraph graph = build_graph(network_rows({"ABCD", "BCDE"}));
  EXPECT_EQ(routes(graph, "BE"), "BCDE");
  EXPECT_EQ(routes(graph, "BD"), "BCD");
}

TEST(Routes, FewestSectionsAcceptsAChange) {
  const MetroGraph graph = build_graph(network_rows({"ABCDE", "AF", "FE"}));
  EXPECT_EQ(routes(graph, "AE"), "ABCDE, AF FE");
  EXPECT_EQ(routes(graph, "AE", RouteSettings::fewest_sections()), "AF FE");
  EXPECT_EQ(routes(graph, "AE", {.max_extra_seconds = 269}), "ABCDE");
}

TEST(Routes, NoneLeadsOutOfThePartOrToAnUnknownStation) {
  const MetroGraph graph = build_graph(network_rows({"AB", "DE", "F"}));
  for (const char* pair : {"AE", "AC", "CA", "AZ", "ZA", "AA", "A@", "@A"})
    EXPECT_EQ(routes(graph, pair), "");
  EXPECT_EQ(routes(build_graph({}), "AB"), "");
}

std::vector<Station> stations_of(const MetroGraph& graph, const Route& route) {
  std::vector<Station> stations;
  stations.push_back(graph.section(route.sections.front()).from);
  for (const SectionId id : route.sections) stations.push_back(graph.section(id).to);
  return stations;
}

/// Tries every way on from `path`, and keeps the least cost of each sequence of stations.
void enumerate(const MetroGraph& graph, std::vector<SectionId>& path,
               std::map<std::vector<Station>, double>& costs) {
  const Route route = measure_route(graph, path);
  const std::vector<Station> stations = stations_of(graph, route);
  const double cost = route.run_seconds + route.walk_seconds + route.wait_seconds +
                      route.changes * RouteSettings{}.change_seconds;
  double& least = costs.try_emplace(stations, cost).first->second;
  least = std::min(least, cost);
  for (const SectionId next : graph.leaving(stations.back())) {
    if (std::ranges::count(stations, graph.section(next).to) > 0) continue;
    path.push_back(next);
    enumerate(graph, path, costs);
    path.pop_back();
  }
}

TEST(Routes, AgreeWithTryingEveryPathOnRandomNetworks) {
  for (int seed = 0; seed < 25; ++seed) {
    Random random(seed, "network", 0);
    std::vector<NetworkRow> rows;
    for (int i = 0; i < 16; ++i) {
      rows.push_back(
          {Line{i / 4}, 1.0 * i, static_cast<Station>(random.below(8)), 60.0 * random.between(1, 5)});
      rows.back().oneway = random.chance(0.1);
    }
    const MetroGraph graph = build_graph(rows);
    const Station origin = graph.stations().front();
    std::map<std::vector<Station>, double> costs;
    for (const SectionId first : graph.leaving(origin)) {
      std::vector<SectionId> path{first};
      enumerate(graph, path, costs);
    }
    RouteFinder finder(graph);
    finder.start_from(origin);
    for (const Station destination : graph.stations()) {
      std::vector<double> expected, found;
      for (const auto& [stations, cost] : costs) {
        if (stations.back() == destination) expected.push_back(cost);
      }
      std::ranges::sort(expected);
      while (expected.size() > 5 || (!expected.empty() && expected.back() > expected[0] + 600))
        expected.pop_back();
      for (const Route& route : finder.routes_to(destination)) {
        found.push_back(route.cost_seconds);
        EXPECT_EQ(route.cost_seconds, costs.at(stations_of(graph, route)));
      }
      EXPECT_EQ(found, expected) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace fareflow::network
