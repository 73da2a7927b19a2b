#include "network/roads/kerbs.hpp"

#include <algorithm>
#include <limits>

#include "network/point_index.hpp"

namespace fareflow::network {
namespace {

/// Roads are indexed by marks at most this far apart, so the nearest piece has a mark not much further off.
constexpr float kMarkMetres = 100;
constexpr float kAtJunctionMetres = 1;

struct MarkedPiece {
  std::int32_t link;
  const Bend* start;  ///< the piece runs to the next bend
};

std::vector<Passing> passings_at(const RoadGraph& roads, std::int32_t number, float metres) {
  const Link& link = roads.links()[number];
  if (metres > kAtJunctionMetres && metres < link.metres - kAtJunctionMetres) {
    std::vector<Passing> passings{{arc_of(number, false), metres}};
    if (!link.oneway) passings.push_back({arc_of(number, true), link.metres - metres});
    return passings;
  }
  std::vector<Passing> passings;
  for (const Arc away : roads.arcs_from(metres < link.metres / 2 ? link.from : link.to)) {
    if (roads.link(away).connected && roads.allows(reverse(away)))
      passings.push_back({reverse(away), roads.link(away).metres});
  }
  return passings;
}

}  // namespace

std::vector<Kerb> find_kerbs(const RoadGraph& roads, std::span<const Point> points, double max_metres) {
  constexpr float kMostMarks = 1000;  // on one piece, which a stray position can make as long as a continent
  std::vector<Point> marks;
  std::vector<MarkedPiece> pieces;
  for (std::int32_t link = 0; link < std::ssize(roads.links()); ++link) {
    const std::span<const Bend> bends = roads.bends(roads.links()[link]);
    for (std::size_t i = 1; roads.links()[link].connected && i < bends.size(); ++i) {
      const Point from = bends[i - 1].point, to = bends[i].point;
      const int count = 1 + static_cast<int>(std::min(metres(from, to) / kMarkMetres, kMostMarks));
      for (int mark = 0; mark < count; ++mark) {
        marks.push_back(from + (to - from) * ((mark + 0.5F) / count));
        pieces.push_back({link, &bends[i - 1]});
      }
    }
  }
  std::vector<Kerb> kerbs(points.size(), {{}, std::numeric_limits<float>::quiet_NaN()});
  if (marks.empty()) return kerbs;

  const Neighbours index = index_points(marks);
  std::vector<std::int32_t> near;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto at = coordinates(points[i]);
    index.within(at, index.nearest(at, std::numeric_limits<float>::max()).distance + kMarkMetres, near);
    std::int32_t link = 0;
    float along = 0;
    for (const std::int32_t mark : near) {
      const Bend &from = pieces[mark].start[0], &to = pieces[mark].start[1];
      const Point step = to.point - from.point;
      const float share =
          std::clamp(dot(points[i] - from.point, step) / std::max(dot(step, step), 1e-6F), 0.0F, 1.0F);
      const float away = metres(points[i], from.point + step * share);
      if (away >= kerbs[i].metres) continue;
      kerbs[i].metres = away;
      link = pieces[mark].link;
      along = std::lerp(from.metres, to.metres, share);
    }
    if (kerbs[i].metres <= max_metres) kerbs[i].passings = passings_at(roads, link, along);
  }
  return kerbs;
}

}  // namespace fareflow::network
