#include "learn/forest_tree.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace fareflow {

void RowBlock::load(const Binning& binning, std::span<const float> values,
                    std::span<const std::uint32_t> rows) {
  const std::size_t features = binning.features();
  rows_ = rows.size();
  bins_.resize(features * kStride);
  // A few rows at a time, so that they stay in cache while each feature's table is visited.
  constexpr std::size_t kRowsTogether = 64;
  for (std::size_t first = 0; first < rows.size(); first += kRowsTogether) {
    const auto some = rows.subspan(first, std::min(kRowsTogether, rows.size() - first));
    for (std::size_t feature = 0; feature < features; ++feature) {
      Bin* out = &bins_[feature * kStride + first];
      for (const std::uint32_t row : some) *out++ = binning.bin(feature, values[row * features + feature]);
    }
  }
}

void RowBlock::descend_crown(const Tree& tree) {
  using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
  using Bins [[gnu::vector_size(16)]] = Bin;
  struct Split {
    Bytes number, step;
    Bins threshold;
    const Bin* bins;
  };
  Split splits[128];  // NOLINT: each has two children below 256
  const std::size_t count = tree.crown.size();
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t number = tree.crown[i];
    const Tree::Node& node = tree.nodes[number];
    splits[i] = {Bytes{} + number, Bytes{} + static_cast<std::uint8_t>(node.left - number),
                 Bins{} + node.threshold, &bins_[node.feature * kStride]};
  }
  constexpr std::size_t kVectors = 8;
  for (std::size_t first = 0; first < rows_; first += kVectors * sizeof(Bytes)) {
    Bytes at[kVectors] = {};
    for (const Split& split : std::span(splits, count)) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kVectors; ++i) {
        Bins bins;
        std::memcpy(&bins, split.bins + first + i * sizeof bins, sizeof bins);
        // A comparison that holds is all ones, which is -1.
        at[i] += std::bit_cast<Bytes>(at[i] == split.number) &
                 (split.step - std::bit_cast<Bytes>(bins > split.threshold));
      }
    }
    std::memcpy(&below_crown_[first], at, sizeof at);
  }
}

// All rows take a step in turn, so no step waits for the one before and none is a branch to be guessed.
// A few rows are read before any is written: many processors hold loads back behind a store whose address
// is not yet known.
std::span<const std::uint32_t> RowBlock::descend(const Tree& tree) {
  constexpr std::size_t kRowsTogether = 8;
  descend_crown(tree);
  const Tree::Node* const nodes = tree.nodes.data();
  const Bin* const bins = bins_.data();
  const std::uint8_t* const below_crown = below_crown_.data();
  std::uint32_t *const at = at_.data(), *const moving = moving_.data();
  std::size_t count = 0;
  for (std::uint32_t first = 0; first < rows_; first += kRowsTogether) {
    bool leaf[kRowsTogether];
#pragma GCC unroll 8
    for (std::uint32_t i = 0; i < kRowsTogether; ++i) {
      const std::uint32_t node = below_crown[first + i];
      at[first + i] = node;
      leaf[i] = nodes[node].leaf();
    }
#pragma GCC unroll 8
    for (std::uint32_t i = 0; i < kRowsTogether; ++i) {
      moving[count] = first + i;
      count += leaf[i] ? 0 : 1;
    }
  }
  while (count > 0) {
    // The last few are filled up with a spare row that rests in a leaf.
    at[kRows] = tree.nodes.size() - 1;
    std::fill_n(moving + count, kRowsTogether, kRows);
    const std::size_t end = std::exchange(count, 0);
    for (std::size_t first = 0; first < end; first += kRowsTogether) {
      std::uint32_t rows[kRowsTogether], next[kRowsTogether];
      bool leaf[kRowsTogether];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kRowsTogether; ++i) {
        const std::uint32_t row = rows[i] = moving[first + i];
        const auto step = [&](const Tree::Node& node) {
          return node.left + (bins[node.feature * kStride + row] > node.threshold ? 1 : 0);
        };
        next[i] = step(nodes[step(nodes[at[row]])]);
        leaf[i] = nodes[next[i]].leaf();
      }
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kRowsTogether; ++i) {
        at[rows[i]] = next[i];
        moving[count] = rows[i];
        count += leaf[i] ? 0 : 1;
      }
    }
  }
  return {at, rows_};
}

}  // namespace fareflow
