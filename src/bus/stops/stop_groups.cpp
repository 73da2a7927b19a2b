#include "bus/stops/stop_groups.hpp"

#include <algorithm>

#include "learn/dbscan.hpp"
#include "learn/disjoint_sets.hpp"
#include "learn/linkage.hpp"
#include "network/point_index.hpp"

namespace fareflow::bus {
namespace {

/// Linkage takes a matrix, so a cluster of more records is first split by DBSCAN with a shorter radius.
constexpr std::size_t kMostLinked = 3000;

class Grouper {
 public:
  Grouper(std::span<const Point> points, std::span<const Station> names, const GroupSettings& settings)
      : points_(points), names_(names), settings_(settings), groups_(points.size()) {}

  /// Groups these records, as far as they lie within `radius` of each other.
  void group(const std::vector<int>& records, double radius) {
    for (std::vector<int>& cluster : members_of(clusters(records, radius))) {
      for (int& member : cluster) member = records[member];
      if (cluster.size() <= kMostLinked) {
        split(cluster);
      } else if (radius > 1) {
        group(cluster, radius * 0.8);
      } else {
        for (const int record : cluster) groups_.join(cluster[0], record);
      }
    }
  }

  Partition groups() { return groups_.partition(); }

 private:
  /// DBSCAN's clusters, joined where they share a name nearby. No group can span two of these.
  Partition clusters(const std::vector<int>& records, double radius) const {
    std::vector<Point> points;
    points.reserve(records.size());
    for (const int record : records) points.push_back(points_[record]);
    const Neighbours index = network::index_points(points);
    DisjointSets sets(records.size());
    for (const std::vector<int>& cluster : members_of(dbscan(index, radius, 1))) {
      for (const int member : cluster) sets.join(cluster[0], member);
    }
    std::vector<std::int32_t> near;
    for (int i = 0; i < std::ssize(records); ++i) {
      index.within(network::coordinates(points[i]), radius * settings_.same_name_factor, near);
      for (const std::int32_t other : near) {
        if (other < i && names_[records[other]] == names_[records[i]]) sets.join(i, other);
      }
    }
    return sets.partition();
  }

  void split(const std::vector<int>& records) {
    Matrix distances(records.size(), records.size());
    for (std::size_t i = 0; i < records.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const bool namesakes = names_[records[i]] == names_[records[j]];
        distances(i, j) = distances(j, i) =
            metres(points_[records[i]], points_[records[j]]) / (namesakes ? settings_.same_name_factor : 1);
      }
    }
    // The records under each node of the tree; none if the node is too wide to be a group.
    std::vector<std::vector<int>> nodes;
    nodes.reserve(2 * records.size());
    for (const int record : records) nodes.push_back({record});
    for (const Merge& merge : link(std::move(distances), Linkage::average).merges) {
      if (merge.height > settings_.metres) break;
      std::vector<int> left = std::move(nodes[merge.left]), right = std::move(nodes[merge.right]);
      nodes.emplace_back();
      if (left.empty() || right.empty() || !fit_together(left, right)) continue;
      groups_.join(left[0], right[0]);
      left.insert(left.end(), right.begin(), right.end());
      nodes.back() = std::move(left);
    }
  }

  bool fit_together(const std::vector<int>& left, const std::vector<int>& right) const {
    return std::ranges::all_of(left, [&](int a) {
      return std::ranges::all_of(
          right, [&](int b) { return metres(points_[a], points_[b]) <= settings_.max_width_metres; });
    });
  }

  std::span<const Point> points_;
  std::span<const Station> names_;
  const GroupSettings& settings_;
  DisjointSets groups_;
};

}  // namespace

Partition group_stops(std::span<const Point> points, std::span<const Station> names,
                      const GroupSettings& settings) {
  if (settings.method == Grouping::dbscan) return dbscan(network::index_points(points), settings.metres, 1);
  std::vector<int> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  Grouper grouper(points, names, settings);
  grouper.group(all, settings.metres);
  return grouper.groups();
}

}  // namespace fareflow::bus
