#include "learn/boosted_trees.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "core/random.hpp"
#include "learn/lanes.hpp"

namespace fareflow {
namespace {

constexpr std::size_t kHistogramBins = 256;
constexpr int kLowestBin = -static_cast<int>(kHistogramBins) / 2;

struct Pull {
  double slope = 0;
  double curvature = 0;

  void operator+=(const Pull& other) {
    slope += other.slope;
    curvature += other.curvature;
  }
  double gain(double precision) const { return slope * slope / (curvature + precision); }
};

struct Split {
  double gain = -1;
  std::uint32_t feature = 0;
  Bin threshold = 0;
};

void compute_pulls(const Choices& choices, std::span<const double> utilities, std::vector<Pull>& pulls) {
  std::vector<double> chances;
  std::size_t first = 0;
  for (const std::size_t end : choices.ends) {
    chances.assign(utilities.begin() + first, utilities.begin() + end);
    softmax(chances);
    const double times = std::accumulate(choices.chosen.begin() + first, choices.chosen.begin() + end, 0.0);
    for (std::size_t row = first; row < end; ++row) {
      const double chance = chances[row - first];
      pulls[row] = {choices.chosen[row] - times * chance, times * chance * (1 - chance)};
    }
    first = end;
  }
}

/// The search for splits adds each pull for many features, so it takes them rounded, and both parts in one
/// whole number. The leaves' values come from the pulls themselves.
struct PackedPulls {
  explicit PackedPulls(std::span<const Pull> pulls) : values(pulls.size()) {
    constexpr double kSteps = 1 << 30;  // in the sum of all, so that none overflows its half
    for (const Pull& pull : pulls) unit += {std::abs(pull.slope) / kSteps, pull.curvature / kSteps};
    const double per_slope = 1 / unit.slope, per_curvature = 1 / unit.curvature;
    // std::lround is a library call.
    const auto rounded = [](double steps) {
      return static_cast<std::int64_t>(steps + std::copysign(0.5, steps));
    };
    for (std::size_t row = 0; row < pulls.size(); ++row) {
      values[row] = rounded(pulls[row].slope * per_slope) * (std::int64_t{1} << 32) +
                    rounded(pulls[row].curvature * per_curvature);
    }
  }

  Pull unpack(std::int64_t sum) const {
    return {static_cast<double>(sum >> 32) * unit.slope, static_cast<std::uint32_t>(sum) * unit.curvature};
  }

  std::vector<std::int64_t> values;
  Pull unit{1e-300, 1e-300};
};

/// `histogram` has kHistogramBins sums for each leaf.
Split best_split(std::span<std::int64_t> histogram, const PackedPulls& pulls, std::uint32_t feature,
                 std::size_t bins, double precision) {
  double gains[kHistogramBins] = {};
  for (std::size_t first = 0; first < histogram.size(); first += kHistogramBins) {
    std::int64_t* const left = &histogram[first];
    std::partial_sum(left, left + bins, left);
    for (std::size_t bin = 0; bin < bins; ++bin)
      gains[bin] +=
          pulls.unpack(left[bin]).gain(precision) + pulls.unpack(left[bins - 1] - left[bin]).gain(precision);
  }
  const double* const best = std::max_element(gains, gains + bins);
  return {*best, feature, static_cast<Bin>(best - gains + kLowestBin)};
}

/// Rows that go down a tree together.
constexpr std::size_t kRowsAtOnce = 16;

/// Feature by feature, each padded.
std::vector<Bin> bin_columns(const Binning& binning, const Matrix& features) {
  const std::size_t stride = round_up(features.rows(), kRowsAtOnce);
  std::vector<Bin> bins(binning.features() * stride);
  constexpr std::size_t kCachedRows = 512;
  for (std::size_t first = 0; first < features.rows(); first += kCachedRows) {
    const std::size_t end = std::min(first + kCachedRows, features.rows());
    for (std::size_t j = 0; j < binning.features(); ++j) {
      for (std::size_t i = first; i < end; ++i) bins[j * stride + i] = binning.bin(j, features(i, j));
    }
  }
  return bins;
}

/// Fills a histogram for each of some features in one pass over the rows. `bins` is as from bin_columns().
template <std::size_t kFeatures>
void count_pulls(std::span<const std::int64_t> pulls, std::span<const std::uint8_t> leaves,
                 std::span<const Bin> bins, const std::uint32_t* features,
                 std::span<std::int64_t> histograms) {
  const Bin* columns[kFeatures];
  std::int64_t* sums[kFeatures];
#pragma GCC unroll 4
  for (std::size_t f = 0; f < kFeatures; ++f) {
    columns[f] = &bins[features[f] * leaves.size()];
    sums[f] = &histograms[f * histograms.size() / kFeatures - kLowestBin];
  }
  for (std::size_t row = 0; row < pulls.size(); ++row) {
    const std::int64_t pull = pulls[row];
    const std::ptrdiff_t first = leaves[row] * kHistogramBins;
    std::ptrdiff_t cells[kFeatures];  // all read before a sum is written, which a byte might be part of
#pragma GCC unroll 4
    for (std::size_t f = 0; f < kFeatures; ++f) cells[f] = first + columns[f][row];
#pragma GCC unroll 4
    for (std::size_t f = 0; f < kFeatures; ++f) sums[f][cells[f]] += pull;
  }
}

constexpr std::array kPullCounters{count_pulls<1>, count_pulls<2>, count_pulls<3>, count_pulls<4>};

void descend(const Bin* column, Bin threshold, std::span<std::uint8_t> leaves) {
  using Bins [[gnu::vector_size(kRowsAtOnce)]] = Bin;
  using Bytes [[gnu::vector_size(kRowsAtOnce)]] = std::uint8_t;
  for (std::size_t first = 0; first < leaves.size(); first += kRowsAtOnce) {
    Bins bins;
    Bytes at;
    std::memcpy(&bins, column + first, kRowsAtOnce);
    std::memcpy(&at, &leaves[first], kRowsAtOnce);
    at += at - std::bit_cast<Bytes>(bins > threshold);  // a comparison that holds is -1
    std::memcpy(&leaves[first], &at, kRowsAtOnce);
  }
}

}  // namespace

BoostedTrees::BoostedTrees(const Choices& choices, std::vector<double> utilities,
                           const BoostingSettings& settings)
    : depth_(settings.depth) {
  const std::size_t rows = utilities.size();
  if (rows == 0) return;
  const auto values = choices.features.values();
  binning_ = Binning(std::vector<float>(values.begin(), values.end()), choices.features.columns());
  const std::vector<Bin> bins = bin_columns(binning_, choices.features);
  std::vector<Pull> pulls(rows), sums;
  std::vector<std::uint8_t> leaves(round_up(rows, kRowsAtOnce));
  std::vector<std::uint32_t> tried;
  std::vector<std::int64_t> histograms;
  Random random(settings.seed, "boosted trees", 0);
  for (int tree = 0; tree < settings.trees; ++tree) {
    compute_pulls(choices, utilities, pulls);
    const PackedPulls packed(pulls);
    std::ranges::fill(leaves, 0);
    for (std::size_t level = 0; level < depth_; ++level) {
      Split best;
      const auto surely_tried = static_cast<std::uint32_t>(random.below(binning_.features()));
      tried.clear();
      for (std::uint32_t feature = 0; feature < binning_.features(); ++feature) {
        if (random.chance(settings.feature_share) || feature == surely_tried) tried.push_back(feature);
      }
      const std::size_t cells = kHistogramBins << level;
      for (std::size_t first = 0; first < tried.size(); first += kPullCounters.size()) {
        const std::size_t count = std::min(kPullCounters.size(), tried.size() - first);
        histograms.assign(count * cells, 0);
        kPullCounters[count - 1](packed.values, leaves, bins, &tried[first], histograms);
        for (std::size_t i = 0; i < count; ++i) {
          const std::uint32_t feature = tried[first + i];
          const Split split =
              best_split(std::span(histograms).subspan(i * cells, cells), packed, feature,
                         binning_.bin(feature, std::numeric_limits<float>::max()) - kLowestBin + 1,
                         settings.leaf_precision);
          if (split.gain > best.gain) best = split;
        }
      }
      features_.push_back(best.feature);
      thresholds_.push_back(best.threshold);
      descend(&bins[best.feature * leaves.size()], best.threshold, leaves);
    }
    sums.assign(std::size_t{1} << depth_, {});
    for (std::size_t row = 0; row < rows; ++row) sums[leaves[row]] += pulls[row];
    for (const Pull& sum : sums) {
      leaves_.push_back(settings.learning_rate * sum.slope / (sum.curvature + settings.leaf_precision));
    }
    for (std::size_t row = 0; row < rows; ++row) utilities[row] += leaves_[(tree << depth_) + leaves[row]];
  }
}

void BoostedTrees::add_to(const Matrix& features, std::span<double> utilities) const {
  const std::size_t rows = features.rows();
  if (rows == 0) return;
  const std::vector<Bin> bins = bin_columns(binning_, features);
  std::vector<std::uint8_t> leaves(round_up(rows, kRowsAtOnce));
  for (std::size_t tree = 0; tree < leaves_.size() >> depth_; ++tree) {
    std::ranges::fill(leaves, 0);
    for (std::size_t node = tree * depth_; node < (tree + 1) * depth_; ++node) {
      descend(&bins[features_[node] * leaves.size()], thresholds_[node], leaves);
    }
    const double* const values = &leaves_[tree << depth_];
    for (std::size_t row = 0; row < rows; ++row) utilities[row] += values[leaves[row]];
  }
}

}  // namespace fareflow
