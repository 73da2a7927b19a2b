#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/forest_tree.hpp"

namespace fareflow {

inline constexpr int kMostClasses = 8;
inline constexpr int kMostTrees = 256;
/// The probability of each class.
using ClassShares = std::array<float, kMostClasses>;

struct LabelledRows {
  std::size_t features = 0;
  std::vector<float> values;  ///< row-major
  std::vector<std::uint8_t> classes;
  /// Rows of one group, such as a person's, are drawn into a tree's sample or left out of it together.
  std::vector<std::uint64_t> groups;

  std::size_t size() const { return classes.size(); }
  void add(std::span<const float> row, std::size_t label, std::uint64_t group) {
    features = row.size();
    values.insert(values.end(), row.begin(), row.end());
    classes.push_back(static_cast<std::uint8_t>(label));
    groups.push_back(group);
  }
};

struct ForestSettings {
  int trees = 100;         ///< at most kMostTrees
  int leaf_rows = 5;       ///< the fewest distinct rows in a leaf
  int split_features = 0;  ///< tried at each split; 0 for the square root of their number
  std::uint64_t seed = 0;
};

/// Breiman's random forest of entropy trees, on binned features.
struct Forest {
  /// A tree with each node's class shares, in 255ths.
  struct Voter {
    Tree tree;
    std::vector<std::uint8_t> shares;  ///< kMostClasses to a node

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive & tree & shares;
    }
  };

  Binning binning;
  std::vector<Voter> voters;
  std::vector<double> importance;  ///< each feature's share of the entropy that the splits removed
  int leaf_rows = 0;
  std::uint64_t seed = 0;

  bool empty() const { return voters.empty(); }
  /// How often a tree's sample holds a group.
  int draws(std::size_t tree, std::uint64_t group) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & binning & voters & importance & leaf_rows & seed;
  }
};

/// `rows` must not be empty.
Forest grow_forest(const LabelledRows& rows, const ForestSettings& settings);

/// For each of the forest's own rows, the vote of the trees that saw no row of its group.
std::vector<ClassShares> vote_out_of_bag(const Forest& forest, const LabelledRows& rows);

/// The leaf size, of a few from 2 to 500, whose small forest has the best Brier score out of bag.
int choose_leaf_rows(const LabelledRows& rows, ForestSettings settings);

/// Asks a forest about many rows at a time. Keep one for many calls: it reuses its buffers.
class ForestScorer {
 public:
  /// `values` is row-major. Where the first trees give one class a share of `settled` or more, the others
  /// are not asked. A row's answer does not depend on the other rows. It is valid until the next call.
  std::span<const ClassShares> vote(const Forest& forest, std::span<const float> values, float settled = 2);

 private:
  RowBlock block_;
  std::vector<std::uint32_t> open_;
  std::vector<std::array<std::uint16_t, kMostClasses>> block_votes_;
  std::vector<ClassShares> shares_;
};

}  // namespace fareflow
