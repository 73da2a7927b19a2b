#include "network/plane.hpp"

#include <algorithm>
#include <vector>

namespace fareflow::network {

Plane Plane::around(std::span<const Position> positions) {
  if (positions.empty()) return Plane();
  std::vector<Position> sorted(positions.begin(), positions.end());
  const auto middle = [&](double Position::* axis) {
    const auto place = sorted.begin() + sorted.size() / 2;
    std::ranges::nth_element(sorted, place, {}, axis);
    return (*place).*axis;
  };
  return Plane({middle(&Position::lat), middle(&Position::lon)});
}

}  // namespace fareflow::network
