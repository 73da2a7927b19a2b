#include "network/roads/road_graph.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include "learn/partition.hpp"

namespace fareflow::network {
namespace {

auto place_key(Position at) { return std::pair(at.lat, at.lon); }

/// Sorted, without repeats and pieces of no length, so that the order of the rows leaves no trace.
void tidy(std::vector<RoadPiece>& pieces) {
  std::erase_if(pieces, [](const RoadPiece& piece) { return place_key(piece.from) == place_key(piece.to); });
  for (RoadPiece& piece : pieces) {
    if (!piece.oneway && place_key(piece.to) < place_key(piece.from)) std::swap(piece.from, piece.to);
  }
  const auto course = [](const RoadPiece& piece) {
    return std::tuple(place_key(piece.from), place_key(piece.to), piece.oneway);
  };
  std::ranges::sort(pieces, {}, [&](const RoadPiece& piece) {
    return std::tuple(course(piece), -piece.metres_per_second, -piece.name);
  });
  pieces.erase(std::ranges::unique(pieces, {}, course).begin(), pieces.end());
}

/// How the pieces meet. End 2i is the start of piece i, and 2i + 1 its other end.
struct PieceEnds {
  explicit PieceEnds(const std::vector<RoadPiece>& all) : pieces(all) {
    std::vector<std::uint32_t> ends(2 * pieces.size());
    std::iota(ends.begin(), ends.end(), 0);
    const auto key = [&](std::uint32_t end) { return place_key(position(end)); };
    std::ranges::stable_sort(ends, {}, key);
    for (auto first = ends.begin(), last = first; first != ends.end(); first = last) {
      last = std::find_if(first, ends.end(), [&](std::uint32_t end) { return key(end) != key(*first); });
      if (last - first == 2 && continues(first[0], first[1])) {
        partner[first[0]] = first[1];
        partner[first[1]] = first[0];
      } else {
        for (const std::uint32_t end : std::span(first, last)) junction[end] = junctions;
        ++junctions;
      }
    }
  }

  Position position(std::size_t end) const {
    return end % 2 == 0 ? pieces[end / 2].from : pieces[end / 2].to;
  }

  bool continues(std::size_t end, std::size_t other) const {
    const RoadPiece &a = pieces[end / 2], &b = pieces[other / 2];
    return a.name == b.name && a.metres_per_second == b.metres_per_second && a.oneway == b.oneway &&
           (!a.oneway || end % 2 != other % 2);
  }

  const std::vector<RoadPiece>& pieces;
  std::vector<std::int32_t> junction = std::vector<std::int32_t>(2 * pieces.size(), -1);
  std::vector<std::uint32_t> partner = std::vector<std::uint32_t>(2 * pieces.size());  ///< if no junction
  std::int32_t junctions = 0;
};

}  // namespace

RoadGraph::RoadGraph(std::vector<RoadPiece> pieces, const Plane& plane) {
  tidy(pieces);
  PieceEnds ends(pieces);
  std::vector<bool> taken(pieces.size());
  const auto follow = [&](std::size_t end) {
    const RoadPiece& piece = pieces[end / 2];
    Link link{.from = ends.junction[end],
              .name = piece.name,
              .oneway = piece.oneway,
              .metres_per_second = piece.metres_per_second,
              .first_bend = static_cast<std::uint32_t>(bends_.size())};
    bends_.push_back({ends.position(end), plane.point(ends.position(end)), 0});
    for (;; end = ends.partner[end ^ 1]) {
      taken[end / 2] = true;
      const Position next = ends.position(end ^ 1);
      link.metres += static_cast<float>(distance_metres(bends_.back().position, next));
      bends_.push_back({next, plane.point(next), link.metres});
      if (ends.junction[end ^ 1] >= 0) break;
    }
    link.to = ends.junction[end ^ 1];
    link.end_bend = bends_.size();
    links_.push_back(link);
  };
  for (std::size_t end = 0; end < ends.junction.size(); ++end) {
    if (ends.junction[end] >= 0 && !taken[end / 2] && (end % 2 == 0 || !pieces[end / 2].oneway)) follow(end);
  }
  for (std::size_t end = 0; end < ends.junction.size(); end += 2) {
    if (taken[end / 2]) continue;
    ends.junction[end] = ends.junction[ends.partner[end]] = ends.junctions++;  // a ring that meets no road
    follow(end);
  }
  index_arcs(ends.junctions);
  mark_connected();
}

void RoadGraph::index_arcs(std::size_t junctions) {
  first_arcs_.assign(junctions + 1, 0);
  for (std::size_t link = 0; link < links_.size(); ++link) {
    const std::span<const Bend> course = bends(links_[link]);
    for (const bool backwards : {false, true}) {
      arcs_.push_back(arc_of(link, backwards));
      ++first_arcs_[end_of(reverse(arcs_.back())) + 1];
      const Point step = backwards ? course[course.size() - 2].point - course.back().point
                                   : course[1].point - course[0].point;
      headings_.push_back(step * (1 / std::max(std::sqrt(dot(step, step)), 1e-6F)));
    }
  }
  std::partial_sum(first_arcs_.begin(), first_arcs_.end(), first_arcs_.begin());
  std::ranges::stable_sort(arcs_, {}, [&](Arc arc) { return end_of(reverse(arc)); });
}

void RoadGraph::mark_connected() {
  if (links_.empty()) return;
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (const Arc arc : arcs_) {
    if (allows(arc)) edges.emplace_back(end_of(reverse(arc)), end_of(arc));
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, edges.begin(), edges.end(),
                                                   junctions());
  Partition parts(junctions());
  std::vector<double> metres(boost::strong_components(
      graph, boost::make_iterator_property_map(parts.begin(), get(boost::vertex_index, graph))));
  for (const Link& link : links_)
    metres[parts[link.from]] += parts[link.from] == parts[link.to] ? link.metres : 0;
  const auto largest = std::ranges::max_element(metres) - metres.begin();
  for (Link& link : links_) link.connected = parts[link.from] == largest && parts[link.to] == largest;
}

}  // namespace fareflow::network
