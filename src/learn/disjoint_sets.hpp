#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "learn/partition.hpp"

namespace fareflow {

/// Sets of the numbers below a count. A set's root is its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int root(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// False if they were in one set already.
  bool join(int a, int b) {
    a = root(a);
    b = root(b);
    parents_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

  /// Numbered in the order of their first members.
  Partition partition() {
    Partition sets(parents_.size());
    for (int member = 0, count = 0; member < std::ssize(sets); ++member)
      sets[member] = root(member) == member ? count++ : sets[root(member)];
    return sets;
  }

 private:
  std::vector<int> parents_;
};

/// Each cluster's samples, rising.
inline std::vector<std::vector<int>> members_of(const Partition& clusters) {
  std::vector<std::vector<int>> members(clusters.empty() ? 0 : std::ranges::max(clusters) + 1);
  for (int sample = 0; sample < std::ssize(clusters); ++sample) members[clusters[sample]].push_back(sample);
  return members;
}

}  // namespace fareflow
