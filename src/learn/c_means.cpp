#include "learn/c_means.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/processor.hpp"
#include "learn/k_means.hpp"
#include "learn/statistics.hpp"

namespace fareflow {
namespace {

/// Some points side by side, so that vector instructions work on several at once.
constexpr std::size_t kBlock = 64;
using Lanes = std::array<double, kBlock>;

template <class Work>
[[gnu::always_inline]] inline void for_lanes(Lanes& __restrict lanes, Work work) {
  for (std::size_t i = 0; i < kBlock; ++i) lanes[i] = work(lanes[i], i);
}

/// The usual m = 2 makes both exponents whole, and `pow` would take most of the time.
[[gnu::always_inline]] inline void raise_to(Lanes& lanes, double exponent) {
  if (exponent == 2) {
    for_lanes(lanes, [](double base, std::size_t) { return base * base; });
  } else if (exponent != 1) {
    for (double& base : lanes) base = std::pow(base, exponent);
  }
}

/// A row for each feature of the points from `first`. The last point fills a block that is short.
void load_block(const Matrix& points, std::size_t first, std::span<Lanes> block) {
  for (std::size_t i = 0; i < kBlock; ++i) {
    for (std::size_t j = 0; j < block.size(); ++j)
      block[j][i] = points(std::min(first + i, points.rows() - 1), j);
  }
}

/// Gives `memberships` a row for each centre. A feature that is NaN counts for nothing.
FAREFLOW_ALSO_AVX2 void predict_block(const CMeans& model, std::span<const Lanes> block,
                                      std::span<Lanes> memberships) {
  Lanes nearest, totals{};
  nearest.fill(HUGE_VAL);
  for (std::size_t c = 0; c < memberships.size(); ++c) {
    Lanes& gaps = memberships[c];
    gaps.fill(0);
    for (std::size_t j = 0; j < block.size(); ++j) {
      for_lanes(gaps, [&values = block[j], centre = model.centres(c, j)](double gap, std::size_t i) {
        const double more = gap + (values[i] - centre) * (values[i] - centre);
        return more > gap ? more : gap;
      });
    }
    for_lanes(nearest, [&](double least, std::size_t i) { return gaps[i] < least ? gaps[i] : least; });
  }
  for (Lanes& weights : memberships) {
    // Ratios to the nearest gap cannot overflow, and a point on a centre belongs to that centre alone.
    for_lanes(weights, [&](double gap, std::size_t i) {
      const double ratio = nearest[i] / gap;
      return ratio < 1 ? ratio : 1;
    });
    raise_to(weights, 1 / (model.fuzziness - 1));
    for_lanes(totals, [&](double total, std::size_t i) { return total + weights[i]; });
  }
  for_lanes(totals, [](double total, std::size_t) { return 1 / total; });
  for (Lanes& weights : memberships)
    for_lanes(weights, [&](double weight, std::size_t i) { return weight * totals[i]; });
}

/// Moves each centre to the mean of the points, weighted by membership, and returns the largest change in
/// a membership since the last call. `blocks` and `memberships` hold the rows of one block after another.
FAREFLOW_ALSO_AVX2 double move_centres(std::span<const Lanes> blocks, std::size_t points, CMeans& model,
                                       std::span<Lanes> memberships) {
  const std::size_t count = model.centres.rows(), features = model.centres.columns();
  Matrix sums(count, features);
  std::vector<double> weights(count);
  std::vector<Lanes> fresh(count);
  Lanes changes{};
  for (std::size_t number = 0; number * kBlock < points; ++number) {
    const auto block = blocks.subspan(number * features, features);
    predict_block(model, block, fresh);
    for (std::size_t c = 0; c < count; ++c) {
      Lanes& before = memberships[number * count + c];
      for_lanes(changes, [&](double most, std::size_t i) {
        const double change = std::abs(fresh[c][i] - before[i]);
        return change > most ? change : most;
      });
      before = fresh[c];
      raise_to(fresh[c], model.fuzziness);
      const auto own = std::span(fresh[c]).first(std::min(kBlock, points - number * kBlock));
      weights[c] += sum(own);
      for (std::size_t j = 0; j < features; ++j) sums(c, j) += dot(own, block[j]);
    }
  }
  for (std::size_t c = 0; c < count; ++c) {
    if (weights[c] == 0) continue;
    for (std::size_t j = 0; j < features; ++j) model.centres(c, j) = sums(c, j) / weights[c];
  }
  return std::ranges::max(changes);
}

}  // namespace

void CMeans::predict(std::span<const double> point, std::span<double> memberships) const {
  Matrix one;
  one.add_row(point);
  std::ranges::copy(predict(one).values(), memberships.begin());
}

Matrix CMeans::predict(const Matrix& points) const {
  Matrix memberships(points.rows(), centres.rows());
  std::vector<Lanes> block(points.columns()), found(centres.rows());
  for (std::size_t first = 0; first < points.rows(); first += kBlock) {
    load_block(points, first, block);
    predict_block(*this, block, found);
    for (std::size_t i = first; i < std::min(first + kBlock, points.rows()); ++i) {
      for (std::size_t c = 0; c < found.size(); ++c) memberships(i, c) = found[c][i - first];
    }
  }
  return memberships;
}

CMeans fuzzy_c_means(const Matrix& points, std::size_t count, const CMeansSettings& settings) {
  // A rough k-means is enough to tell a good start from a bad one.
  const KMeansSettings rough{.max_iterations = 10, .starts = settings.starts, .seed = settings.seed};
  CMeans model{k_means(points, count, rough).centres, settings.fuzziness};
  const std::size_t block_count = (points.rows() + kBlock - 1) / kBlock, features = points.columns();
  std::vector<Lanes> blocks(block_count * features), memberships(block_count * model.centres.rows());
  for (std::size_t number = 0; number < block_count; ++number)
    load_block(points, number * kBlock, std::span(blocks).subspan(number * features, features));
  for (int round = 0; round < settings.max_iterations; ++round) {
    if (move_centres(blocks, points.rows(), model, memberships) <= settings.tolerance) break;
  }
  return model;
}

Partition harden(const Matrix& memberships) {
  Partition clusters(memberships.rows());
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    clusters[i] = std::ranges::max_element(memberships.row(i)) - memberships.row(i).begin();
  }
  return clusters;
}

}  // namespace fareflow
