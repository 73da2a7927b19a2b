#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/random.hpp"
#include "learn/forest.hpp"

namespace fareflow {
namespace {

constexpr int kBins = 256;
/// One pass over a node's rows fills the histograms of this many features.
constexpr std::size_t kTogether = 4;
/// A split that this share of the rows passes costs less in a Tree's crown than below it.
constexpr double kCrownShare = 0.015;

/// Grows the trees of one forest. The number of classes is rounded up to a constant, so that loops unroll.
template <int Classes>
class Grower {
 public:
  Grower(const LabelledRows& rows, const ForestSettings& settings, Forest& forest)
      : rows_(rows),
        forest_(forest),
        width_(rows.features),
        order_(width_),
        drawn_(rows.size()),
        spare_(rows.size()) {
    const int root = static_cast<int>(std::sqrt(static_cast<double>(width_)));
    split_features_ = settings.split_features > 0 ? settings.split_features : root;
    bins_.reserve(rows.values.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t feature = 0; feature < width_; ++feature) {
        bins_.push_back(forest.binning.bin(feature, rows.values[row * width_ + feature]) + kBins / 2);
      }
    }
    for (std::size_t count = 1; count < n_log_n_.size(); ++count) {
      n_log_n_[count] = static_cast<double>(count) * std::log(static_cast<double>(count));
    }
  }

  void add_tree() {
    const std::size_t number = forest_.voters.size();
    Random random(forest_.seed, "forest", number);
    std::iota(order_.begin(), order_.end(), 0);
    voter_ = &forest_.voters.emplace_back();
    Branch root;
    for (std::uint32_t row = 0; row < rows_.size(); ++row) {
      const auto weight = static_cast<std::uint8_t>(forest_.draws(number, rows_.groups[row]));
      drawn_[root.tally.rows] = {row, rows_.classes[row], weight};
      root.tally.weights[rows_.classes[row]] += weight;
      root.tally.rows += weight > 0 ? 1 : 0;
    }
    add_node(root);

    // The crown is grown first, to give its nodes small numbers.
    std::vector<Branch> crown = {root}, rest;
    for (std::size_t i = 0; i < crown.size(); ++i) {
      const Branch branch = crown[i];
      if (branch.tally.rows < kCrownShare * root.tally.rows || voter_->tree.nodes.size() + 2 > 256) {
        rest.push_back(branch);
      } else if (split(branch, random, crown)) {
        voter_->tree.crown.push_back(branch.node);
      }
    }
    while (!rest.empty()) {
      const Branch branch = rest.back();
      rest.pop_back();
      split(branch, random, rest);
    }
  }

 private:
  struct Drawn {
    std::uint32_t row;
    std::uint8_t label, weight;
  };
  struct Tally {
    std::array<std::uint32_t, Classes> weights{};
    std::uint32_t rows = 0;

    void add(const Tally& other) {
      for (int label = 0; label < Classes; ++label) weights[label] += other.weights[label];
      rows += other.rows;
    }
    Tally without(const Tally& part) const {
      Tally rest = {.rows = rows - part.rows};
      for (int label = 0; label < Classes; ++label)
        rest.weights[label] = weights[label] - part.weights[label];
      return rest;
    }
    std::uint32_t weight() const { return std::accumulate(weights.begin(), weights.end(), 0U); }
  };
  /// A node, with its place in drawn_.
  struct Branch {
    std::uint32_t node = 0, first = 0;
    Tally tally;
  };
  struct Split {
    double entropy;
    std::size_t feature = 0;
    int last_left_bin = 0;
    Tally left;
  };
  /// A cell has the weight in its low half and the rows in its high half, so a row costs one addition.
  using Histogram = std::array<std::array<std::uint64_t, Classes>, kBins>;

  double n_log_n(std::uint32_t count) const {
    return count < n_log_n_.size() ? n_log_n_[count] : count * std::log(count);
  }

  /// Times the weight.
  double entropy(const Tally& tally) const {
    double sum = n_log_n(tally.weight());
#pragma GCC unroll 8
    for (const std::uint32_t weight : tally.weights) sum -= n_log_n(weight);
    return sum;
  }

  void add_node(Branch& branch) {
    branch.node = voter_->tree.nodes.size();
    voter_->tree.nodes.push_back({.left = branch.node});
    voter_->shares.resize(voter_->shares.size() + kMostClasses);
    const std::uint64_t total = std::max(branch.tally.weight(), 1U);
    for (int label = 0; label < Classes; ++label) {
      voter_->shares[branch.node * kMostClasses + label] =
          (255ULL * branch.tally.weights[label] + total / 2) / total;
    }
  }

  /// Appends the children to `open`, unless the branch stays a leaf.
  bool split(const Branch& branch, Random& random, std::vector<Branch>& open) {
    const Tally& all = branch.tally;
    if (all.rows < 2U * forest_.leaf_rows || std::ranges::max(all.weights) == all.weight()) return false;
    const std::span<Drawn> drawn(&drawn_[branch.first], all.rows);
    Split best = {entropy(all) - 1e-6};
    // A feature with one value here does not count as tried.
    for (std::size_t next = 0, tried = 0; next < width_ && tried < split_features_;) {
      const std::size_t count = std::min({kTogether, width_ - next, split_features_ - tried});
      for (std::size_t i = next; i < next + count; ++i)
        std::swap(order_[i], order_[i + random.below(width_ - i)]);
      fill_histograms(drawn, std::span(order_).subspan(next, count));
      for (std::size_t i = 0; i < count; ++i)
        tried += scan(histograms_[i], order_[next + i], all, best) ? 1 : 0;
      next += count;
    }
    if (best.left.rows == 0) return false;

    partition(drawn, best);
    forest_.importance[best.feature] += entropy(all) - best.entropy;
    Branch left = {0, branch.first, best.left},
           right = {0, branch.first + best.left.rows, all.without(best.left)};
    add_node(left);
    add_node(right);
    voter_->tree.nodes[branch.node] = {left.node, static_cast<std::uint16_t>(best.feature),
                                       static_cast<Bin>(best.last_left_bin - kBins / 2)};
    open.insert(open.end(), {left, right});
    return true;
  }

  void fill_histograms(std::span<const Drawn> drawn, std::span<const std::size_t> features) {
    const auto fill = [&]<std::size_t... Place>(std::index_sequence<Place...>) {
      const std::array<const std::uint8_t*, sizeof...(Place)> columns = {&bins_[features[Place]]...};
      const std::size_t width = width_;
      for (const Drawn d : drawn) {
        const std::uint64_t cell = 1ULL << 32 | d.weight;
        const std::array<std::uint8_t, sizeof...(Place)> bins = {columns[Place][d.row * width]...};
        ((histograms_[Place][bins[Place]][d.label] += cell), ...);
      }
    };
    switch (features.size()) {
      case 1:
        return fill(std::make_index_sequence<1>());
      case 2:
        return fill(std::make_index_sequence<2>());
      case 3:
        return fill(std::make_index_sequence<3>());
      default:
        return fill(std::make_index_sequence<kTogether>());
    }
  }

  /// Improves `best` if it can, and empties the histogram. It returns whether the feature varies.
  bool scan(Histogram& histogram, std::size_t feature, const Tally& all, Split& best) {
    std::array<std::uint8_t, kBins + 1> used;  // NOLINT: filled before it is read
    int count = 0;
    for (int bin = 0; bin < kBins; ++bin) {
      used[count] = bin;
      std::uint64_t any = 0;
#pragma GCC unroll 8
      for (const std::uint64_t cell : histogram[bin]) any |= cell;
      count += any != 0 ? 1 : 0;
    }
    const auto fewest = static_cast<std::uint32_t>(forest_.leaf_rows);
    Tally left;
    for (int i = 0; i < count; ++i) {
#pragma GCC unroll 8
      for (int label = 0; label < Classes; ++label) {
        const std::uint64_t cell = std::exchange(histogram[used[i]][label], 0);
        left.weights[label] += static_cast<std::uint32_t>(cell);
        left.rows += cell >> 32;
      }
      if (left.rows < fewest || all.rows - left.rows < fewest) continue;
      const double after = entropy(left) + entropy(all.without(left));
      if (after < best.entropy) best = {after, feature, (used[i] + used[i + 1] - 1) / 2, left};
    }
    return count > 1;
  }

  /// Stable, so that rows are read in the order of memory, and without a branch.
  void partition(std::span<Drawn> drawn, const Split& split) {
    const std::uint8_t* const column = &bins_[split.feature];
    const std::size_t width = width_;
    const int last_left_bin = split.last_left_bin;
    Drawn *left = drawn.data(), *right = spare_.data();
    for (const Drawn d : drawn) {
      const std::size_t goes_right = column[d.row * width] > last_left_bin;
      *left = *right = d;
      left += 1 - goes_right;
      right += goes_right;
    }
    std::copy(spare_.data(), right, left);
  }

  const LabelledRows& rows_;
  Forest& forest_;
  Forest::Voter* voter_ = nullptr;
  std::size_t width_, split_features_;
  std::vector<std::uint8_t> bins_;  ///< row-major, counted from 0
  std::vector<std::size_t> order_;  ///< of the features, shuffled as they are tried
  std::vector<Drawn> drawn_, spare_;
  std::vector<Histogram> histograms_ = std::vector<Histogram>(kTogether);
  std::vector<double> n_log_n_ = std::vector<double>(std::min<std::size_t>(2 * rows_.size(), 1 << 20));
};

template <int Classes>
void grow(const LabelledRows& rows, const ForestSettings& settings, Forest& forest) {
  Grower<Classes> grower(rows, settings, forest);
  for (int tree = 0; tree < settings.trees; ++tree) grower.add_tree();
}

}  // namespace

Forest grow_forest(const LabelledRows& rows, const ForestSettings& settings) {
  if (rows.size() == 0 || std::ranges::max(rows.classes) >= kMostClasses || settings.trees < 1 ||
      settings.trees > kMostTrees || settings.leaf_rows < 1) {
    throw std::invalid_argument("a forest needs rows, at most 8 classes, 1 to 256 trees and a row to a leaf");
  }
  Forest forest = {.binning = Binning(rows.values, rows.features),
                   .importance = std::vector<double>(rows.features),
                   .leaf_rows = settings.leaf_rows,
                   .seed = settings.seed};
  const int classes = std::ranges::max(rows.classes) + 1;
  (classes <= 2 ? grow<2> : classes <= 6 ? grow<6> : grow<kMostClasses>)(rows, settings, forest);
  const double total = std::accumulate(forest.importance.begin(), forest.importance.end(), 0.0);
  for (double& share : forest.importance) share = total > 0 ? share / total : 0;
  return forest;
}

}  // namespace fareflow
