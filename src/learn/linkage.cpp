#include "learn/linkage.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/statistics.hpp"

namespace fareflow {
namespace {

/// The Lance-Williams update: how far a cluster lies from the union of `a` and `b`.
double merged_distance(Linkage linkage, double to_a, double to_b, double a_to_b, double size_a, double size_b,
                       double size) {
  if (linkage == Linkage::average) return (size_a * to_a + size_b * to_b) / (size_a + size_b);
  const double squares =
      (size_a + size) * to_a * to_a + (size_b + size) * to_b * to_b - size * a_to_b * a_to_b;
  return std::sqrt(std::max(squares, 0.0) / (size_a + size_b + size));
}

/// Merges in the order found, each naming one sample from either side.
std::vector<Merge> follow_chains(Matrix& distances, Linkage linkage) {
  std::vector<std::size_t> alive = first_numbers(distances.rows());
  std::vector<std::size_t> sizes(alive.size(), 1);
  std::vector<std::size_t> chain;
  std::vector<Merge> merges;
  while (alive.size() > 1) {
    if (chain.empty()) chain.push_back(alive.front());
    const std::size_t tip = chain.back();
    // A tie goes to the link before, or the chain could circle.
    const bool linked = chain.size() > 1;
    std::size_t nearest = linked ? chain[chain.size() - 2] : alive[alive.front() == tip ? 1 : 0];
    for (const std::size_t other : alive) {
      if (other != tip && distances(tip, other) < distances(tip, nearest)) nearest = other;
    }
    if (!linked || nearest != chain[chain.size() - 2]) {
      chain.push_back(nearest);
      continue;
    }
    chain.resize(chain.size() - 2);
    const auto [gone, kept] = std::minmax(tip, nearest);
    const double height = distances(gone, kept);
    merges.push_back({gone, kept, height, 0});
    std::erase(alive, gone);
    for (const std::size_t other : alive) {
      if (other == kept) continue;
      distances(kept, other) = distances(other, kept) =
          merged_distance(linkage, distances(gone, other), distances(kept, other), height, sizes[gone],
                          sizes[kept], sizes[other]);
    }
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
