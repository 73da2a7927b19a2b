#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "network/plane.hpp"
#include "simulate/draws.hpp"
#include "simulate/simulation.hpp"

namespace fareflow::simulate {

using network::Point;

/// An invented town: a crooked grid of avenues, with a stop at each crossing and one-way lanes between them.
/// A line runs along each avenue, and others cross the town in steps.
class BusTown {
 public:
  static constexpr int kSide = 40;  ///< crossings along an avenue
  static constexpr float kBlockMetres = 500;

  struct Calling {
    std::int16_t line;
    std::int16_t place;  ///< along direction 0
  };
  struct Crossing {
    Word name;
    Point point;
    std::vector<Calling> lines;
  };
  struct BusLine {
    Word name;
    std::vector<std::int16_t> crossings;  ///< along direction 0
  };

  BusTown();

  const Crossing& crossing(int number) const { return crossings_[number]; }
  const BusLine& line(int number) const { return lines_[number]; }
  Position position(Point point) const { return plane_.position(point); }
  /// Each line has its own pole, at the kerb of its direction.
  Point pole(int line, int place, int direction) const;
  /// The crossing at a corner of the block that holds the point. Corners count from 0 to 3.
  int corner(Point point, int number) const;
  /// Where the first line meets the second, on each; a line of -1 if they do not meet.
  std::pair<Calling, Calling> meeting(int first, int second) const {
    return meetings_[first * lines_.size() + second];
  }

  Point draw_home(Random& random) const { return door(homes_.draw(random), random); }
  /// Most people work within a few kilometres, and most jobs are in a few districts.
  Point draw_work(Point home, Random& random) const;
  Point draw_errand(Point from, Random& random) const;

  /// bus_stops.csv and roads.csv.
  std::vector<TextFile> files() const;

 private:
  Point door(int crossing, Random& random) const;
  Point draw_near(const Choice& places, Point from, float usual_metres, Random& random) const;
  void add_line(std::vector<std::int16_t> crossings);
  std::string roads() const;

  network::Plane plane_{{31.5, 119.9}};
  std::vector<Crossing> crossings_;
  std::vector<BusLine> lines_;
  std::vector<std::pair<Calling, Calling>> meetings_;
  Choice homes_;
  Choice jobs_;
};

}  // namespace fareflow::simulate
