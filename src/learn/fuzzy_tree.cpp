#include "learn/fuzzy_tree.hpp"

#include <limits>

#include "learn/disjoint_sets.hpp"

namespace fareflow {

Partition FuzzyTree::cut(double lambda) const {
  DisjointSets sets(samples);
  for (const Edge& edge : edges) {
    if (edge.similarity >= lambda) sets.join(edge.from, edge.to);
  }
  return sets.partition();
}

FuzzyTree fuzzy_tree(const Neighbours& points, double least_lambda) {
  struct Exit {
    std::int32_t from;
    Neighbour to;
  };
  const auto count = static_cast<int>(points.points().rows());
  const double reach = 1 - least_lambda;
  FuzzyTree tree{points.points().rows()};
  DisjointSets sets(count);
  // A point's nearest outside its set. Sets only grow, so a distance that is out of date is a lower bound.
  std::vector<Neighbour> outside(count);
  std::vector<int> roots(count);

  for (bool joined = true; joined;) {
    for (int row = 0; row < count; ++row) roots[row] = sets.root(row);
    std::vector<Exit> exits(count, {-1, {-1, reach}});
    for (int row = 0; row < count; ++row) {
      Exit& best = exits[roots[row]];
      Neighbour& near = outside[row];
      if (near.distance > best.to.distance) continue;
      if (near.row < 0 || roots[near.row] == roots[row]) {
        near = points.nearest(points.points().row(row), best.to.distance,
                              [&](std::int32_t other) { return roots[other] != roots[row]; });
      }
      if (near.row >= 0) {
        best = {row, near};
      } else {
        near.distance = best.from < 0 ? std::numeric_limits<double>::infinity() : best.to.distance;
      }
    }
    joined = false;
    for (const auto& [from, to] : exits) {
      if (from < 0 || !sets.join(from, to.row)) continue;
      tree.edges.push_back({from, to.row, 1 - to.distance});
      joined = true;
    }
  }
  return tree;
}

}  // namespace fareflow
