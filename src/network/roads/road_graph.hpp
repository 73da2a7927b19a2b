#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "network/plane.hpp"

namespace fareflow::network {

/// A straight piece of road. Pieces meet where their ends are equal.
struct RoadPiece {
  Position from;
  Position to;
  std::int32_t name = -1;  ///< any number that stands for it; -1 for none
  bool oneway = false;
  float metres_per_second = 1;
};

/// The road between two junctions.
struct Link {
  std::int32_t from = 0;
  std::int32_t to = 0;
  std::int32_t name = -1;
  bool oneway = false;
  /// In the largest part of the graph within which one can drive from anywhere to anywhere.
  bool connected = false;
  float metres_per_second = 1;
  float metres = 0;
  std::uint32_t first_bend = 0;
  std::uint32_t end_bend = 0;
};

/// A corner of a link's course, or one of its ends.
struct Bend {
  Position position;
  Point point;
  float metres;  ///< from the link's start
};

/// A link in one direction.
enum class Arc : std::int32_t { none = -1 };
constexpr Arc arc_of(std::size_t link, bool backwards) { return static_cast<Arc>(2 * link + backwards); }
constexpr std::int32_t link_of(Arc arc) { return static_cast<std::int32_t>(arc) / 2; }
constexpr bool runs_backwards(Arc arc) { return static_cast<std::int32_t>(arc) % 2 == 1; }
constexpr Arc reverse(Arc arc) { return static_cast<Arc>(static_cast<std::int32_t>(arc) ^ 1); }

/// The primal graph. A junction is where roads meet or end, or where a road's name, speed or way changes.
class RoadGraph {
 public:
  RoadGraph() = default;
  RoadGraph(std::vector<RoadPiece> pieces, const Plane& plane);

  std::span<const Link> links() const { return links_; }
  const Link& link(Arc arc) const { return links_[link_of(arc)]; }
  std::span<const Bend> bends(const Link& link) const {
    return std::span(bends_).subspan(link.first_bend, link.end_bend - link.first_bend);
  }
  std::size_t junctions() const { return first_arcs_.size() - 1; }
  /// All that start there, also those against a one-way street.
  std::span<const Arc> arcs_from(std::size_t junction) const {
    return std::span(arcs_).subspan(first_arcs_[junction], first_arcs_[junction + 1] - first_arcs_[junction]);
  }
  std::int32_t end_of(Arc arc) const { return runs_backwards(arc) ? link(arc).from : link(arc).to; }
  bool allows(Arc arc) const { return !runs_backwards(arc) || !link(arc).oneway; }
  /// The cosine of the turn from one arc into the next: 1 straight on, -1 back.
  float straightness(Arc from, Arc to) const {
    return -dot(headings_[static_cast<std::size_t>(reverse(from))], headings_[static_cast<std::size_t>(to)]);
  }

 private:
  void index_arcs(std::size_t junctions);
  void mark_connected();

  std::vector<Link> links_;
  std::vector<Bend> bends_;
  std::vector<Arc> arcs_;
  std::vector<std::uint32_t> first_arcs_{0};
  std::vector<Point> headings_;  ///< by arc, at its start, of length 1
};

}  // namespace fareflow::network
