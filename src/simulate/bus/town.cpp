#include "simulate/bus/town.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace fareflow::simulate {
namespace {

constexpr int kCrossings = BusTown::kSide * BusTown::kSide;
constexpr int kSteppedLines = 120;

/// An even floor, with districts on it that fall off with distance.
Choice districts(const std::vector<BusTown::Crossing>& crossings, int count, double radius_metres,
                 double floor, Random& random) {
  std::vector<double> weights(crossings.size(), floor);
  for (int district = 0; district < count; ++district) {
    const Point centre = crossings[random.below(kCrossings)].point * 0.85F;
    const double size = skewed(random, 0.5);
    for (int i = 0; i < kCrossings; ++i)
      weights[i] +=
          size * std::exp(-squared_metres(crossings[i].point, centre) / (2 * radius_metres * radius_metres));
  }
  return {weights.size(), [&](std::size_t i) { return weights[i]; }};
}

}  // namespace

BusTown::BusTown() {
  Random random(0, "bus town", 0);
  const std::vector<std::string> names = invented_names(random);
  const auto along = [&](int place) {
    return static_cast<float>((place - (kSide - 1) / 2.0) * kBlockMetres + random.uniform(-60, 60));
  };
  for (int i = 0; i < kCrossings; ++i)
    crossings_.push_back({Word(names[i]), {along(i % kSide), along(i / kSide)}});
  homes_ = districts(crossings_, 24, 700, 0.05, random);
  jobs_ = districts(crossings_, 8, 500, 0.015, random);

  for (int avenue = 0; avenue < 2 * kSide; ++avenue) {
    std::vector<std::int16_t> stops(kSide);
    for (int i = 0; i < kSide; ++i)
      stops[i] = avenue < kSide ? avenue * kSide + i : i * kSide + avenue - kSide;
    add_line(std::move(stops));
  }
  while (lines_.size() < 2 * kSide + kSteppedLines) {
    const int from = homes_.draw(random), to = jobs_.draw(random);
    int east = to % kSide - from % kSide, north = to / kSide - from / kSide;
    if (std::abs(east) + std::abs(north) < 12) continue;
    std::vector<std::int16_t> stops{static_cast<std::int16_t>(from)};
    for (bool across = true; east != 0 || north != 0;) {
      if (random.chance(0.25) || (across ? east : north) == 0)
        across = random.below(std::abs(east) + std::abs(north)) < std::abs(east);
      int& left = across ? east : north;
      const int step = left > 0 ? 1 : -1;
      left -= step;
      stops.push_back(stops.back() + (across ? step : step * kSide));
    }
    add_line(std::move(stops));
  }

  meetings_.assign(lines_.size() * lines_.size(), {{-1, 0}, {-1, 0}});
  for (const Crossing& shared : crossings_) {
    for (const Calling first : shared.lines) {
      for (const Calling second : shared.lines)
        meetings_[first.line * lines_.size() + second.line] = {first, second};
    }
  }
}

void BusTown::add_line(std::vector<std::int16_t> crossings) {
  const auto count = static_cast<std::int16_t>(crossings.size());
  for (std::int16_t place = 0; place < count; ++place)
    crossings_[crossings[place]].lines.push_back({static_cast<std::int16_t>(lines_.size()), place});
  lines_.push_back({Word(fmt::format("{}路", lines_.size() + 1)), std::move(crossings)});
}

Point BusTown::pole(int line, int place, int direction) const {
  const std::vector<std::int16_t>& stops = lines_[line].crossings;
  const int from = std::min<int>(place, stops.size() - 2);
  const Point ahead = (crossings_[stops[from + 1]].point - crossings_[stops[from]].point) *
                      ((direction == 0 ? 1 : -1) / kBlockMetres);
  return crossings_[stops[place]].point + ahead * (20.0F + line % 5 * 5) + Point{ahead.y, -ahead.x} * 8;
}

int BusTown::corner(Point point, int number) const {
  const auto block = [](float metres) {
    return std::clamp(static_cast<int>(metres / kBlockMetres + (kSide - 1) / 2.0F), 0, kSide - 2);
  };
  return (block(point.y) + number / 2) * kSide + block(point.x) + number % 2;
}

Point BusTown::door(int crossing, Random& random) const {
  const auto offset = [&] { return static_cast<float>(random.uniform(-0.5, 0.5) * kBlockMetres); };
  return crossings_[crossing].point + Point{offset(), offset()};
}

Point BusTown::draw_near(const Choice& places, Point from, float usual_metres, Random& random) const {
  constexpr float kWalkedMetres = 1800;
  for (;;) {
    const int place = places.draw(random);
    const float away = metres(crossings_[place].point, from);
    if (away > kWalkedMetres && random.chance(std::exp(-(away - kWalkedMetres) / usual_metres)))
      return door(place, random);
  }
}

Point BusTown::draw_work(Point home, Random& random) const { return draw_near(jobs_, home, 6000, random); }

Point BusTown::draw_errand(Point from, Random& random) const {
  return draw_near(random.chance(0.4) ? jobs_ : homes_, from, 4000, random);
}

// Junctions lie at every half block. The even rows and columns are avenues, and the odd ones are lanes.
std::string BusTown::roads() const {
  constexpr int kJunctions = 2 * kSide - 1;
  const auto junction = [&](int x, int y) {
    const auto at = [&](int column, int row) { return crossings_[row / 2 * kSide + column / 2].point; };
    return position((at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) * 0.25F);
  };
  Rows rows("from_lat,from_lon,to_lat,to_lon,name,oneway,speed_kmh");
  for (int street = 0; street < 2 * kJunctions; ++street) {
    const int row = street % kJunctions;
    const bool across = street < kJunctions, lane = row % 2 == 1;
    const std::string name = fmt::format("{}{}{}", across ? "纬" : "经", row / 2 + 1, lane ? "巷" : "路");
    for (int i = 0; i + 1 < kJunctions; ++i) {
      Position from = across ? junction(i, row) : junction(row, i);
      Position to = across ? junction(i + 1, row) : junction(row, i + 1);
      if (row % 4 == 3) std::swap(from, to);
      rows.add(from, to, name, Word(lane ? "yes" : "no"), lane ? 18 : row % 10 == 0 ? 40 : 28);
    }
  }
  return rows.text();
}

std::vector<TextFile> BusTown::files() const {
  Rows stops("line,direction,sequence,station,lat,lon");
  for (int number = 0; number < std::ssize(lines_); ++number) {
    const auto& [name, crossings] = lines_[number];
    const int count = static_cast<int>(crossings.size());
    for (const int direction : {0, 1}) {
      for (int i = 0; i < count; ++i) {
        const int place = direction == 0 ? i : count - 1 - i;
        stops.add(name, direction, i + 1, crossings_[crossings[place]].name,
                  position(pole(number, place, direction)));
      }
    }
  }
  return {{"bus_stops.csv", stops.text()}, {"roads.csv", roads()}};
}

}  // namespace fareflow::simulate
