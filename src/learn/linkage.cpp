#include "learn/linkage.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/processor.hpp"
#include "learn/lanes.hpp"
#include "learn/statistics.hpp"

namespace fareflow {
namespace {

/// Added to the distance of a cluster that is gone.
constexpr double kBar = HUGE_VAL;

/// The Lance-Williams update: turns the distances from `b` into those from the union of `a` and `b`. For
/// Ward's method they are squared.
[[gnu::always_inline]] inline void merge_rows(Linkage linkage, std::span<const double> from_a,
                                              std::span<double> from_b, double a_to_b, double size_a,
                                              double size_b, std::span<const double> sizes) {
  const auto update = [&](const auto& to_a, auto& to_b, const auto& size) __attribute__((always_inline)) {
    to_b = linkage == Linkage::average
               ? (size_a * to_a + size_b * to_b) / (size_a + size_b)
               : ((size_a + size) * to_a + (size_b + size) * to_b - size * a_to_b) / (size_a + size_b + size);
  };
  std::size_t i = 0;
  for (; i + 4 <= sizes.size(); i += 4) {
    const Doubles to_a = four_from(from_a[i]), size = four_from(sizes[i]);
    Doubles to_b = four_from(from_b[i]);
    update(to_a, to_b, size);
    four_from(from_b[i]) = to_b;
  }
  for (; i < sizes.size(); ++i) update(from_a[i], from_b[i], sizes[i]);
}

/// The first cluster that is not barred and nearer than all others, or `usual` if that is as near.
[[gnu::always_inline]] inline std::size_t nearest_in(std::span<const double> row,
                                                     std::span<const double> bars, std::size_t usual) {
  constexpr std::size_t kBlock = 32;
  // Each lane keeps its least cell and that cell's first block, so that no step has to be guessed.
  Doubles least = Doubles{} + row[usual], blocks = Doubles{} + static_cast<double>(row.size());
  std::size_t first = 0;
  for (; first + kBlock <= row.size(); first += kBlock) {
    Doubles low = Doubles{} + kBar;
#pragma GCC unroll 8
    for (std::size_t i = first; i < first + kBlock; i += 4) {
      const Doubles cells = four_from(row[i]) + four_from(bars[i]);
      low = cells < low ? cells : low;
    }
    blocks = low < least ? Doubles{} + static_cast<double>(first) : blocks;
    least = low < least ? low : least;
  }
  std::pair best(double{least[0]}, double{blocks[0]});
  for (int lane = 1; lane < 4; ++lane) best = std::min(best, {double{least[lane]}, double{blocks[lane]}});
  const auto best_block = static_cast<std::size_t>(best.second);
  for (const std::size_t start : {best_block, first}) {
    for (std::size_t i = start; i < std::min(start + kBlock, row.size()); ++i)
      usual = row[i] + bars[i] < row[usual] ? i : usual;
  }
  return usual;
}

/// A merge rewrites the row of its cluster, but not the column, in which each cell would miss the cache. A
/// row fetches what it lacks when it is next read, and by then most of those clusters have merged again.
class LazyRows {
 public:
  LazyRows(Matrix& distances, bool squared)
      : distances_(distances), to_square_(distances.rows(), squared), fresh_at_(distances.rows()) {}

  FAREFLOW_ALSO_AVX2 std::span<double> row(std::size_t cluster) {
    const std::span<double> cells = distances_.row(cluster);
    if (to_square_[cluster]) {
      std::size_t i = 0;
      for (; i + 4 <= cells.size(); i += 4) four_from(cells[i]) *= four_from(cells[i]);
      for (; i < cells.size(); ++i) cells[i] *= cells[i];
      to_square_[cluster] = false;
    }
    constexpr std::ptrdiff_t kAhead = 48;
    const auto end = rewrites_.end();
    for (auto rewrite = std::ranges::upper_bound(rewrites_, fresh_at_[cluster], {}, &Rewrite::time);
         rewrite != end; ++rewrite) {
      if (end - rewrite > kAhead) __builtin_prefetch(&distances_(rewrite[kAhead].cluster, cluster));
      cells[rewrite->cluster] = distances_(rewrite->cluster, cluster);
    }
    fresh_at_[cluster] = now_;
    return cells;
  }

  /// The row of `kept` now holds the distances from both.
  void merged(std::size_t gone, std::size_t kept) {
    std::erase_if(rewrites_, [&](const Rewrite& old) { return old.cluster == gone || old.cluster == kept; });
    rewrites_.push_back({kept, fresh_at_[kept] = ++now_});
  }

 private:
  struct Rewrite {
    std::size_t cluster;
    std::size_t time;
  };

  Matrix& distances_;
  std::vector<bool> to_square_;
  std::size_t now_ = 0;  ///< merges so far
  std::vector<std::size_t> fresh_at_;
  std::vector<Rewrite> rewrites_;  ///< the last of each cluster that is left, in order
};

/// Merges in the order found, each naming one sample from either side.
FAREFLOW_ALSO_AVX2 std::vector<Merge> follow_chains(Matrix& distances, Linkage linkage) {
  std::vector<std::size_t> alive = first_numbers(distances.rows());
  LazyRows rows(distances, linkage == Linkage::ward);
  std::vector<double> sizes(alive.size(), 1), bars(alive.size());
  std::vector<std::size_t> chain;
  std::vector<Merge> merges;
  while (alive.size() > 1) {
    if (chain.empty()) chain.push_back(alive.front());
    const std::size_t tip = chain.back();
    // A tie goes to the link before, or the chain could circle.
    const bool linked = chain.size() > 1;
    bars[tip] = kBar;
    const std::size_t nearest = nearest_in(
        rows.row(tip), bars, linked ? chain[chain.size() - 2] : alive[alive.front() == tip ? 1 : 0]);
    bars[tip] = 0;
    if (!linked || nearest != chain[chain.size() - 2]) {
      chain.push_back(nearest);
      continue;
    }
    chain.resize(chain.size() - 2);
    const auto [gone, kept] = std::minmax(tip, nearest);
    const std::span<double> from_gone = rows.row(gone), from_kept = rows.row(kept);
    const double apart = from_gone[kept];
    merges.push_back({gone, kept, linkage == Linkage::ward ? std::sqrt(std::max(apart, 0.0)) : apart, 0});
    merge_rows(linkage, from_gone, from_kept, apart, sizes[gone], sizes[kept], sizes);
    alive.erase(std::ranges::lower_bound(alive, gone));
    bars[gone] = kBar;
    rows.merged(gone, kept);
    sizes[kept] += sizes[gone];
  }
  return merges;
}

}  // namespace

Dendrogram link(Matrix distances, Linkage linkage) {
  Dendrogram tree{distances.rows(), follow_chains(distances, linkage)};
  std::ranges::stable_sort(tree.merges, {}, &Merge::height);

  std::vector<std::size_t> parents = first_numbers(tree.samples + tree.merges.size());
  const auto root = [&](std::size_t node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  const auto size = [&](std::size_t node) {
    return node < tree.samples ? 1 : tree.merges[node - tree.samples].size;
  };
  for (std::size_t i = 0; i < tree.merges.size(); ++i) {
    Merge& merge = tree.merges[i];
    const std::size_t a = root(merge.left);
    const std::size_t b = root(merge.right);
    merge = {std::min(a, b), std::max(a, b), merge.height, size(a) + size(b)};
    parents[a] = parents[b] = tree.samples + i;
  }
  return tree;
}

Partition Dendrogram::cut(std::size_t count) const {
  const std::size_t done = std::min(merges.size(), samples - std::min(count, samples));
  Partition clusters(samples + done);
  std::iota(clusters.begin(), clusters.end(), 0);
  for (std::size_t i = done; i-- > 0;) {
    clusters[merges[i].left] = clusters[merges[i].right] = clusters[samples + i];
  }
  clusters.resize(samples);
  return renumber(std::move(clusters));
}

}  // namespace fareflow
