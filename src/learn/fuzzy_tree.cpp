#include "learn/fuzzy_tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>

#include "core/processor.hpp"
#include "learn/disjoint_sets.hpp"
#include "learn/lanes.hpp"

namespace fareflow {
namespace {

constexpr double kBeyond = std::numeric_limits<double>::infinity();

struct Stranger {
  std::int32_t place = -1;
  double squared = 0;  ///< distance; without a place, none is nearer
};

/// A k-d tree that finds a point's nearest in another set. It passes over the boxes that hold only the
/// point's own set, which nanoflann cannot, and without which a large set would be searched through for each
/// point.
class StrangerTree {
 public:
  explicit StrangerTree(const Matrix& points)
      : features_(points.columns()), rows_(points.rows()), sets_(round_up(points.rows(), kLeaf)) {
    std::iota(rows_.begin(), rows_.end(), 0);
    add_node(points, 0, rows_.size());
    points_ = points.select_rows(rows_);
    leaves_.assign(sets_.size() * features_, kBeyond);
    for (std::size_t place = 0; place < rows_.size(); ++place) {
      for (std::size_t j = 0; j < features_; ++j)
        leaves_[(place / kLeaf * features_ + j) * kLeaf + place % kLeaf] = points_(place, j);
    }
  }

  /// Points have places in the order of the leaves.
  std::int32_t row_at(std::int32_t place) const { return static_cast<std::int32_t>(rows_[place]); }
  int set_at(std::int32_t place) const { return static_cast<int>(sets_[place]); }

  void label(DisjointSets& sets) {
    for (int place = 0; place < std::ssize(rows_); ++place) sets_[place] = sets.root(place);
    for (std::size_t node = nodes_.size(); node-- > 0;) {
      for (Branch& branch : nodes_[node]) {
        branch.set = branch.first == branch.end ? kMixed : set_at(branch.first);
        for (int place = branch.first; branch.node == kNoNode && place < branch.end; ++place)
          branch.set = set_at(place) == branch.set ? branch.set : kMixed;
        if (branch.node == kNoNode) continue;
        for (const Branch& below : nodes_[branch.node])
          branch.set = below.first == below.end || below.set == branch.set ? branch.set : kMixed;
      }
    }
  }

  /// Replaces `best` by any stranger that is nearer to the point.
  FAREFLOW_ALSO_AVX2 void search(std::int32_t place, Stranger& best) {
    const std::span<const double> point = points_.row(place);
    const int own = set_at(place);
    std::size_t waiting = 0;
    const auto open = [&](std::size_t node) __attribute__((always_inline)) {
      Doubles squared{};
      for (std::size_t j = 0; j < features_; ++j) {
        const double* const box = &boxes_[(node * features_ + j) * 2 * kBranches];
        const Doubles below = four_from(box[0]) - point[j], above = point[j] - four_from(box[kBranches]);
        Doubles outside = below > above ? below : above;
        outside = outside > 0 ? outside : Doubles{};
        squared += outside * outside;
      }
      // The nearest comes last, to be searched first.
      std::size_t nearest = 0;
      for (std::size_t i = 1; i < kBranches; ++i) nearest = squared[i] < squared[nearest] ? i : nearest;
#pragma GCC unroll 4
      for (std::size_t turn = kBranches; turn-- > 0;) {
        const Branch& branch = nodes_[node][turn ^ nearest];
        const double away = squared[turn ^ nearest];
        stack_[waiting] = {away, &branch};
        waiting += int{away < best.squared} & int{branch.set != own};
      }
    };
    for (open(0); waiting > 0;) {
      const auto [squared, branch] = stack_[--waiting];
      if (squared >= best.squared) continue;
      if (branch->node != kNoNode) {
        open(branch->node);
      } else {
        search_leaf(branch->first, point, own, best);
      }
    }
  }

 private:
  static constexpr std::size_t kLeaf = 16, kBranches = 4;
  static constexpr int kMixed = -1, kNoNode = -1;

  struct Branch {
    int first = 0;  ///< place
    int end = 0;
    int node = kNoNode;
    int set = kMixed;
  };

  /// Splits some rows along their widest feature, after a whole number of leaves.
  std::size_t halve(const Matrix& points, std::size_t first, std::size_t end) {
    if (end - first <= kLeaf) return end;
    std::size_t widest = 0;
    for (double width = 0; const std::size_t j : std::views::iota(std::size_t{0}, features_)) {
      const auto [low, high] = extent(points, first, end, j);
      if (high - low > width) std::tie(width, widest) = std::pair(high - low, j);
    }
    const std::size_t middle = first + round_up((end - first) / 2, kLeaf);
    std::ranges::nth_element(rows_.begin() + first, rows_.begin() + middle, rows_.begin() + end, {},
                             [&](std::size_t row) { return points(row, widest); });
    return middle;
  }

  std::pair<double, double> extent(const Matrix& points, std::size_t first, std::size_t end,
                                   std::size_t j) const {
    double low = kBeyond, high = -kBeyond;
    for (const std::size_t row : std::span(rows_).subspan(first, end - first)) {
      low = std::min(low, points(row, j));
      high = std::max(high, points(row, j));
    }
    return {low, high};
  }

  int add_node(const Matrix& points, std::size_t first, std::size_t end) {
    const std::size_t node = nodes_.size(), middle = halve(points, first, end);
    const std::array cuts{first, halve(points, first, middle), middle, halve(points, middle, end), end};
    nodes_.emplace_back();
    boxes_.resize(nodes_.size() * features_ * 2 * kBranches);
    for (std::size_t i = 0; i < kBranches; ++i) {
      for (std::size_t j = 0; j < features_; ++j) {
        double* const box = &boxes_[(node * features_ + j) * 2 * kBranches];
        std::tie(box[i], box[kBranches + i]) = extent(points, cuts[i], cuts[i + 1], j);
      }
      const int below = cuts[i + 1] - cuts[i] > kLeaf ? add_node(points, cuts[i], cuts[i + 1]) : kNoNode;
      nodes_[node][i] = {static_cast<int>(cuts[i]), static_cast<int>(cuts[i + 1]), below};
    }
    return static_cast<int>(node);
  }

  [[gnu::always_inline]] void search_leaf(std::size_t first, std::span<const double> point, int own,
                                          Stranger& best) const {
    Doubles sums[kLeaf / 4] = {};
    for (std::size_t j = 0; j < features_; ++j) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kLeaf / 4; ++v) {
        const Doubles step = four_from(leaves_[first * features_ + j * kLeaf + 4 * v]) - point[j];
        sums[v] += step * step;
      }
    }
    double squares[kLeaf];
    Doubles least = Doubles{} + kBeyond;
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kLeaf / 4; ++v) {
      const Doubles strange =
          four_from(sets_[first + 4 * v]) == static_cast<double>(own) ? Doubles{} + kBeyond : sums[v];
      four_from(squares[4 * v]) = strange;
      least = strange < least ? strange : least;
    }
    const double squared = std::min(std::min(least[0], least[1]), std::min(least[2], least[3]));
    if (squared < best.squared)
      best = {static_cast<std::int32_t>(first + (std::ranges::find(squares, squared) - squares)), squared};
  }

  std::size_t features_;
  std::vector<std::size_t> rows_;  ///< by place
  std::vector<double> sets_;       ///< by place, as wide as a distance so that both go in the same lanes
  Matrix points_;                  ///< by place
  std::vector<double> leaves_;     ///< by leaf, feature and point
  std::vector<std::array<Branch, kBranches>> nodes_;
  std::vector<double> boxes_;  ///< by node and feature: the branches' lowest values, then their highest
  std::array<std::pair<double, const Branch*>, 64> stack_{};  ///< three for each level, of at most 16
};

}  // namespace

Partition FuzzyTree::cut(double lambda) const {
  DisjointSets sets(samples);
  for (const Edge& edge : edges) {
    if (edge.similarity >= lambda) sets.join(edge.from, edge.to);
  }
  return sets.partition();
}

FuzzyTree fuzzy_tree(const Matrix& points, double least_lambda) {
  struct Exit {
    std::int32_t from;
    Stranger to;
  };
  const auto count = static_cast<int>(points.rows());
  const double reach = std::nextafter((1 - least_lambda) * (1 - least_lambda), kBeyond);
  FuzzyTree tree{points.rows()};
  StrangerTree index(points);
  DisjointSets sets(count);
  // A point's nearest outside its set. Sets only grow, so a distance that is out of date is a lower bound.
  std::vector<Stranger> outside(count);

  for (bool joined = true; joined;) {
    index.label(sets);
    std::vector<Exit> exits(count, {-1, {-1, reach}});
    // Those that still hold come first, since they spare most of the searches.
    for (int place = 0; place < count; ++place) {
      Exit& best = exits[index.set_at(place)];
      Stranger& near = outside[place];
      if (near.place >= 0 && index.set_at(near.place) == index.set_at(place)) near.place = -1;
      if (near.place >= 0 && near.squared < best.to.squared) best = {place, near};
    }
    for (int place = 0; place < count; ++place) {
      Exit& best = exits[index.set_at(place)];
      Stranger& near = outside[place];
      if (near.squared >= best.to.squared) continue;
      near.squared = best.to.squared;
      index.search(place, near);
      if (near.place >= 0) best = {place, near};
    }
    joined = false;
    for (const auto& [from, to] : exits) {
      if (from < 0 || !sets.join(from, to.place)) continue;
      tree.edges.push_back({index.row_at(from), index.row_at(to.place), 1 - std::sqrt(to.squared)});
      joined = true;
    }
  }
  return tree;
}

}  // namespace fareflow
