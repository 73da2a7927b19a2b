#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "learn/forest_bins.hpp"

namespace fareflow {

/// The splits of a binary decision tree. What its leaves say is kept by its owner, by node number.
struct Tree {
  /// A row goes to node `left`, or to the one after if its bin is above the threshold.
  /// A leaf is its own `left`, and nothing is above its threshold.
  struct Node {
    std::uint32_t left = 0;
    std::uint16_t feature = 0;
    Bin threshold = std::numeric_limits<Bin>::max();

    bool leaf() const { return threshold == std::numeric_limits<Bin>::max(); }

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive & left & feature & threshold;
    }
  };

  std::vector<Node> nodes;  ///< the root first
  /// The splits that so many rows pass that it pays to try them on all rows at once. Parents come before
  /// their children, and their children's numbers fit a byte.
  std::vector<std::uint8_t> crown;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & nodes & crown;
  }
};

/// Some rows, binned and laid out by feature, to be sent down many trees.
class RowBlock {
 public:
  /// The most rows: few enough to stay in a core's cache.
  static constexpr std::size_t kRows = 4096;

  /// Takes the given `rows` of the row-major `values`.
  void load(const Binning& binning, std::span<const float> values, std::span<const std::uint32_t> rows);
  /// The leaf of each row, valid until the next call.
  std::span<const std::uint32_t> descend(const Tree& tree);

 private:
  /// Not a multiple of the page size, or all features of a row would compete for one cache set.
  static constexpr std::size_t kStride = kRows + 64;

  void descend_crown(const Tree& tree);

  std::size_t rows_ = 0;
  std::vector<Bin> bins_;
  std::vector<std::uint8_t> below_crown_ = std::vector<std::uint8_t>(kRows);
  std::vector<std::uint32_t> at_ = std::vector<std::uint32_t>(kStride), moving_ = at_;
};

}  // namespace fareflow
