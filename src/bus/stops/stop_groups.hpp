#pragma once

#include <span>

#include "core/codes.hpp"
#include "learn/partition.hpp"
#include "network/plane.hpp"

namespace fareflow::bus {

using network::Point;

enum class Grouping { linkage, dbscan };

struct GroupSettings {
  Grouping method = Grouping::linkage;
  double metres = 120;  ///< the mean distance up to which two groups merge; DBSCAN's radius
  /// Stops of one name count as this much nearer to each other.
  double same_name_factor = 3;
  double max_width_metres = 440;
};

/// Joins the stop records of one place. DBSCAN chains along streets, so average linkage then splits its
/// clusters. Groups are numbered in the order of their first records.
Partition group_stops(std::span<const Point> points, std::span<const Station> names,
                      const GroupSettings& settings);

}  // namespace fareflow::bus
