#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learn/forest_bins.hpp"
#include "learn/logit.hpp"

namespace fareflow {

struct BoostingSettings {
  int trees = 50;
  int depth = 6;  ///< at most 8
  double learning_rate = 0.2;
  double leaf_precision = 10;  ///< of the normal prior on a leaf's value
  double feature_share = 0.4;  ///< that each split may choose from
  std::uint64_t seed = 0;
};

/// Gradient-boosted corrections to the utilities of a choice model, by Newton steps on the softmax loss.
/// All nodes of a tree's level ask the same question, so that prediction needs no branch.
class BoostedTrees {
 public:
  BoostedTrees() = default;
  /// `utilities` has a starting value for each alternative.
  BoostedTrees(const Choices& choices, std::vector<double> utilities, const BoostingSettings& settings);

  void add_to(const Matrix& features, std::span<double> utilities) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & depth_ & binning_ & features_ & thresholds_ & leaves_;
  }

 private:
  std::size_t depth_ = 0;
  Binning binning_;
  std::vector<std::uint32_t> features_;  ///< by tree and level
  std::vector<Bin> thresholds_;          ///< by tree and level: the highest bin that goes left
  std::vector<double> leaves_;           ///< by tree and leaf
};

}  // namespace fareflow
