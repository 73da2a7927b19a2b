#include "simulate/metro/city.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "simulate/rows.hpp"

namespace fareflow::simulate {
namespace {

// The plan is drawn on a grid, with a station on each point that a line passes.
struct GridPoint {
  int east;
  int north;

  auto operator<=>(const GridPoint&) const = default;
};
constexpr double kGridMetres = 1150;
constexpr Position kCentre{33.0, 113.0};

struct LinePlan {
  double headway_seconds;
  double capacity;
  std::vector<GridPoint> corners;  ///< joined by straight or diagonal runs
};

const LinePlan kLines[] = {
    {150, 1860, {{-16, 0}, {16, 0}}},
    {160, 1860, {{-3, 5}, {3, 5}, {5, 3}, {5, -3}, {3, -5}, {-3, -5}, {-5, -3}, {-5, 3}, {-3, 5}}},
    {180, 1860, {{0, -15}, {0, 16}}},
    {210, 1460, {{-14, 8}, {-8, 2}, {9, 2}, {15, 8}}},
    {200, 1460, {{-8, -15}, {-2, -9}, {-2, 10}, {-7, 15}}},
    {240, 1460, {{-15, -7}, {-10, -2}, {10, -2}, {16, -8}}},
    {240, 1460, {{8, -14}, {2, -8}, {2, 9}, {8, 15}}},
    {270, 1460, {{-12, -12}, {12, 12}}},
    {330, 1460, {{-15, 12}, {-11, 8}, {14, 8}}},
    {300, 1460, {{-13, -7}, {13, -7}}},
    {360, 960, {{8, -11}, {8, 12}}},
    {420, 960, {{-8, -11}, {-8, 12}}},
};
constexpr GridPoint kBusinessDistricts[] = {{3, 0}, {-2, 2}, {0, -3}, {-8, 6}, {8, -7}};
constexpr GridPoint kShoppingDistricts[] = {{0, 0}, {-5, 0}, {2, 5}, {8, 2}, {-2, -7}};
constexpr GridPoint kSights[] = {{0, 1},  {-1, 0}, {0, 8},   {-7, 15}, {-14, 8},
                                 {5, -3}, {16, 0}, {-4, -4}, {-8, -11}};
constexpr GridPoint kTerminals[] = {{-5, -2}, {0, -9}, {8, 0}, {12, 12}};  // railway stations and the airport

// By Use: the distance at which a station's pull has fallen to 1/e.
constexpr double kReachMetres[] = {7000, 8000, 6000, 20000, 40000};

Position moved(Position from, double east_metres, double north_metres) {
  constexpr double kDegreeMetres = 111'200;
  return {from.lat + north_metres / kDegreeMetres,
          from.lon + east_metres / (kDegreeMetres * std::cos(from.lat * std::numbers::pi / 180))};
}

// About 1 at one of the centres, and fading over `reach` steps of the grid.
double closeness(GridPoint point, std::span<const GridPoint> centres, double reach) {
  double sum = 0;
  for (const GridPoint centre : centres) {
    sum += std::exp(-std::pow(std::hypot(point.east - centre.east, point.north - centre.north) / reach, 2));
  }
  return sum;
}

MetroCity::Stop make_stop(GridPoint point, const std::string& name, Random& random) {
  MetroCity::Stop stop{.name = Word(name)};
  const double east_metres = kGridMetres * (point.east + random.uniform(-0.22, 0.22));
  stop.position = moved(kCentre, east_metres, kGridMetres * (point.north + random.uniform(-0.22, 0.22)));
  const double outwards = std::min(1.0, std::hypot(point.east, point.north) / 8);
  stop.land = {(0.25 + 0.75 * outwards) * skewed(random, 0.5),
               (0.1 + 2.5 * closeness(point, kBusinessDistricts, 2)) * skewed(random, 0.6),
               (0.12 + 1.5 * closeness(point, kShoppingDistricts, 1.4)) * skewed(random, 0.6),
               0.005 + 3 * closeness(point, kSights, 0.6), 4 * closeness(point, kTerminals, 0.1)};
  stop.size = std::accumulate(stop.land.begin(), stop.land.end(), 0.0);
  for (double& share : stop.land) share /= stop.size;
  stop.gate_seconds = random.uniform(35, 130);
  return stop;
}

std::string line_name(Line line) { return std::to_string(index(line) + 1) + "号线"; }

}  // namespace

MetroCity::MetroCity() {
  Random random(0, "metro city", 0);
  lay_lines(random);
  add_transfers(random);
  graph_ = network::build_graph(rows_, transfers_);

  destinations_.resize(stops_.size());
  for (std::size_t use = 0; use < anywhere_.size(); ++use) {
    const auto amount = [&](std::size_t station) { return stops_[station].size * stops_[station].land[use]; };
    anywhere_[use] = Choice(stops_.size(), amount);
    for (std::size_t from = 0; from < stops_.size(); ++from) {
      destinations_[from][use] = Choice(stops_.size(), [&](std::size_t to) {
        constexpr double kWalkMetres = 2500;  // few take the metro for less
        const double metres = distance_metres(stops_[from].position, stops_[to].position);
        return amount(to) * std::min(1.0, std::pow(metres / kWalkMetres, 2)) *
               std::exp(-metres / kReachMetres[use]);
      });
    }
  }
}

void MetroCity::lay_lines(Random& random) {
  constexpr const char* kSuffixes[] = {"", "", "路", "桥", "街", "门", "公园", "广场"};
  const std::vector<std::string> names = invented_names(random);
  std::map<GridPoint, Station> stations;
  for (const LinePlan& plan : kLines) {
    network::NetworkRow row{.line = static_cast<Line>(&plan - kLines),
                            .headway_seconds = plan.headway_seconds,
                            .capacity = plan.capacity};
    const double metres_per_second = random.uniform(14, 19);
    const auto call_at = [&](GridPoint point) {
      const auto [entry, is_new] = stations.try_emplace(point, static_cast<Station>(stops_.size()));
      if (is_new) {
        stops_.push_back(
            make_stop(point, names[stops_.size()] + kSuffixes[random.below(std::ssize(kSuffixes))], random));
        stops_.back().device_prefix =
            260'000 + 100 * static_cast<int>(index(row.line) + 1) + static_cast<int>(row.sequence + 1);
      }
      const Position position = stop(entry->second).position;
      if (row.position.known()) {
        row.metres = std::round(distance_metres(row.position, position) * random.uniform(1.02, 1.12));
        row.run_seconds = std::round(random.uniform(45, 65) + row.metres / metres_per_second);
      }
      row.sequence += 1;
      row.station = entry->second;
      row.position = position;
      rows_.push_back(row);
    };
    GridPoint point = plan.corners.front();
    call_at(point);
    for (const GridPoint corner : plan.corners) {
      while (point != corner) {
        point.east += std::clamp(corner.east - point.east, -1, 1);
        point.north += std::clamp(corner.north - point.north, -1, 1);
        call_at(point);
      }
    }
  }
}

void MetroCity::add_transfers(Random& random) {
  std::vector<std::vector<Line>> lines(stops_.size());
  for (const network::NetworkRow& row : rows_) {
    std::vector<Line>& here = lines[index(row.station)];
    if (!here.empty() && here.back() == row.line) continue;  // the loop closes
    for (const Line other : here) {
      const double walk_seconds = std::round(30 + 110 * skewed(random, 0.55));
      transfers_.push_back({row.station, other, row.line, walk_seconds});
      transfers_.push_back(
          {row.station, row.line, other, walk_seconds + static_cast<double>(random.between(-20, 20))});
    }
    here.push_back(row.line);
  }
}

std::vector<TextFile> MetroCity::files() const {
  Rows lines("line,sequence,station,run_seconds,metres,headway_seconds,capacity");
  for (const network::NetworkRow& row : rows_) {
    lines.add(line_name(row.line), Decimal{row.sequence}, stop(row.station).name, Decimal{row.run_seconds},
              Decimal{row.metres}, Decimal{row.headway_seconds}, Decimal{row.capacity});
  }
  Rows transfers("station,from_line,to_line,walk_seconds");
  for (const network::TransferRow& row : transfers_) {
    transfers.add(stop(row.station).name, line_name(row.from_line), line_name(row.to_line),
                  Decimal{row.walk_seconds});
  }
  Rows stations("station,lat,lon");
  Rows land_use("station,residential,office,mixed,tourist_hub");
  for (const Stop& stop : stops_) {
    const auto [home, work, leisure, sights, terminal] = stop.land;
    stations.add(stop.name, stop.position);
    land_use.add(stop.name, Decimal{home, 3}, Decimal{work, 3}, Decimal{leisure, 3},
                 Decimal{sights + terminal, 3});
  }
  return {{"network.csv", lines.text()},
          {"transfers.csv", transfers.text()},
          {"stations.csv", stations.text()},
          {"places.csv", places()},
          {"true_land_use.csv", land_use.text()}};
}

std::string MetroCity::places() const {
  constexpr Word kCategories[] = {"residential", "office", "other", "attraction", "other"};  // by Use
  constexpr double kPlacesAtTypicalStation = 25;
  constexpr double kSpreadMetres = 280;
  Random random(0, "places", 0);
  Rows rows("category,lat,lon");
  for (const Stop& stop : stops_) {
    for (std::size_t use = 0; use < stop.land.size(); ++use) {
      // An attraction is one large place, where homes and offices are many small ones.
      const double amount = stop.size * stop.land[use];
      const int count = use == index(Use::sights) ? static_cast<int>(amount)
                                                  : events(random, kPlacesAtTypicalStation * amount);
      for (int place = 0; place < count; ++place) {
        const double east_metres = random.normal(0, kSpreadMetres);
        rows.add(kCategories[use], moved(stop.position, east_metres, random.normal(0, kSpreadMetres)));
      }
    }
  }
  return rows.text();
}

}  // namespace fareflow::simulate
