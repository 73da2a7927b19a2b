#pragma once

#include <cstddef>
#include <vector>

#include "learn/matrix.hpp"
#include "learn/partition.hpp"

namespace fareflow {

enum class Linkage { average, ward };

/// As in SciPy: nodes below the number of samples are samples, and merge i makes node `samples + i`.
struct Merge {
  std::size_t left;  ///< the lower of the two nodes
  std::size_t right;
  double height;
  std::size_t size;  ///< samples under the new node

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & left & right & height & size;
  }
};

struct Dendrogram {
  std::size_t samples = 0;
  std::vector<Merge> merges;  ///< lowest first

  /// Undoes the highest merges until there are `count` clusters, numbered in the order of their first
  /// samples.
  Partition cut(std::size_t count) const;
};

/// Agglomerative clustering by nearest-neighbour chains, in time and memory of the order of `distances`.
Dendrogram link(Matrix distances, Linkage linkage);

}  // namespace fareflow
