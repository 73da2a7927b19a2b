#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "network/roads/road_graph.hpp"

namespace fareflow::network {

/// How links are joined into whole streets.
enum class Joining {
  name,   ///< those that meet and share a name; unnamed ones by angle
  angle,  ///< at each junction, the pairs that continue each other best
  axial,  ///< likewise, but only while the whole street stays nearly straight
};

struct StreetSettings {
  Joining joining = Joining::name;
  double max_turn_degrees = 45;
  double axial_degrees = 15;  ///< between any two links of an axial line
};

struct Street {
  std::int32_t name = -1;  ///< of its longest named link
  double metres = 0;
  std::int32_t links = 0;
  std::int32_t crossings = 0;  ///< the other streets that it meets: its degree
};

/// The dual graph: whole streets are its nodes, and two are joined if they meet.
struct StreetGraph {
  std::vector<int> street_of;  ///< by link
  std::vector<Street> streets;
  std::vector<std::pair<int, int>> meetings;  ///< sorted, the lower street first
};

StreetGraph find_streets(const RoadGraph& roads, const StreetSettings& settings);

}  // namespace fareflow::network
