#include "metro/days/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "learn/k_means.hpp"
#include "learn/linkage.hpp"
#include "learn/separation.hpp"
#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

using Rows = std::vector<std::size_t>;

Partition refine(const Matrix& points, const Partition& clusters) {
  return renumber(refine_k_means(points, cluster_means(points, renumber(clusters))).clusters);
}

/// Numbers the clusters of the days in `kept`, and makes outliers of the other days.
Partition with_outliers(std::size_t days, const Rows& kept, const Partition& clusters) {
  const Partition numbered = renumber(clusters);
  Partition all(days, kOutlier);
  for (std::size_t i = 0; i < kept.size(); ++i) all[kept[i]] = numbered[i];
  return all;
}

/// The closest two clusters that the data cannot tell apart; or, while there are too many, the closest two.
std::optional<Separation> next_to_join(const DaySamples& samples, const Partition& clusters,
                                       const DayTypeSettings& settings) {
  const std::vector<std::size_t> sizes = cluster_sizes(clusters);
  const auto lone = static_cast<std::size_t>(std::ranges::count(sizes, 1));
  const bool lone_are_outliers = lone <= settings.max_outlier_share * clusters.size();
  const bool too_many =
      sizes.size() - (lone_are_outliers ? lone : 0) > static_cast<std::size_t>(settings.max_types);

  std::vector<Separation> pairs = separations(samples.features, samples.trips, clusters);
  std::ranges::stable_sort(pairs, {}, &Separation::cost);
  auto found = std::ranges::find_if(pairs, [&](const Separation& pair) {
    return pair.significance < settings.min_significance || pair.gap_errors < settings.min_gap_errors;
  });
  if (found == pairs.end() && too_many) found = pairs.begin();
  return found == pairs.end() ? std::nullopt : std::optional(*found);
}

/// How far each day lies from its cluster, in multiples of what makes an outlier.
std::vector<double> strangeness(const DaySamples& samples, const Partition& clusters,
                                const DayTypeSettings& settings) {
  const Matrix centres = cluster_means(samples.features, clusters);
  std::vector<Rows> members(centres.rows());
  std::vector<double> distances;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    members[clusters[i]].push_back(i);
    // Counting noise falls with the root of the number of trips.
    distances.push_back(
        std::sqrt(samples.trips[i] * squared_distance(samples.features.row(i), centres.row(clusters[i]))));
  }
  const auto median_of = [](const std::vector<double>& values, std::span<const std::size_t> rows) {
    std::vector<double> chosen;
    for (const std::size_t row : rows) chosen.push_back(values[row]);
    return median(chosen);
  };
  std::vector<double> scores;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    const Rows& peers = members[clusters[i]];
    const double trips =
        median_of(samples.trips, nearest_days(samples.days, peers, samples.days[i], settings.volume_days));
    // No day is further from the centre than counting alone would put it: a variance of 1/4 per feature.
    const double usual = std::max(median_of(distances, peers), std::sqrt(samples.features.columns() / 4.0));
    const double by_shape = distances[i] / (settings.outlier_distance * usual);
    const double allowed =
        std::max(std::log(settings.outlier_volume), settings.outlier_distance / std::sqrt(trips));
    const double by_volume = std::abs(std::log(samples.trips[i] / trips)) / allowed;
    scores.push_back(peers.size() == 1 ? HUGE_VAL : std::max(by_shape, by_volume));
  }
  return scores;
}

/// The share of pairs of samples that two partitions treat alike.
double rand_index(const Partition& a, const Partition& b) {
  double alike = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) alike += (a[i] == a[j]) == (b[i] == b[j]) ? 1 : 0;
  }
  return alike / (a.size() * (a.size() - 1) / 2.0);
}

/// Both trees, cut into the largest number of classes on which they agree best.
std::pair<Partition, Partition> agreed_cuts(const Matrix& points, const DayTypeSettings& settings) {
  const Matrix distances = pairwise_distances(points);
  const Dendrogram average = link(distances, Linkage::average);
  const Dendrogram ward = link(distances, Linkage::ward);
  std::size_t classes = std::max(settings.classes, 1);
  double best = 0;
  // Any two trees agree once most days are alone.
  const std::size_t most = std::min<std::size_t>(settings.max_types, (points.rows() + 1) / 2);
  for (std::size_t count = 2; settings.classes == 0 && count <= most; ++count) {
    const double agreement = rand_index(average.cut(count), ward.cut(count));
    if (agreement >= best) std::tie(best, classes) = std::pair(agreement, count);
  }
  return {average.cut(classes), ward.cut(classes)};
}

}  // namespace

Partition cluster_days(const DaySamples& samples, const DayTypeSettings& settings) {
  const std::size_t days = samples.days.size();
  // Two days show nothing of how days of one type vary, so nothing says that they are alike.
  if (days <= 2) return link(pairwise_distances(samples.features), Linkage::ward).cut(settings.max_types);

  const std::size_t generous = std::min<std::size_t>(2 * settings.max_types, (days + 1) / 2);
  Partition clusters =
      refine(samples.features, link(pairwise_distances(samples.features), Linkage::ward).cut(generous));
  while (const std::optional<Separation> pair = next_to_join(samples, clusters, settings)) {
    std::ranges::replace(clusters, pair->second, pair->first);
    clusters = refine(samples.features, clusters);
  }

  const std::vector<double> scores = strangeness(samples, clusters, settings);
  Rows kept = first_numbers(days);
  std::ranges::stable_sort(kept, {}, [&](std::size_t i) { return scores[i]; });
  while (scores[kept.back()] > 1 && days - kept.size() + 1 <= settings.max_outlier_share * days)
    kept.pop_back();
  std::ranges::sort(kept);
  Partition kept_clusters;
  for (const std::size_t i : kept) kept_clusters.push_back(clusters[i]);
  return with_outliers(days, kept, kept_clusters);
}

Partition cluster_days_as_paper(const Matrix& distances, const DayTypeSettings& settings) {
  const Matrix all = points_at_distances(distances);
  const auto [average, ward] = agreed_cuts(all, settings);
  const std::vector<std::size_t> average_sizes = cluster_sizes(average);
  const std::vector<std::size_t> ward_sizes = cluster_sizes(ward);
  Rows kept = first_numbers(all.rows());
  std::erase_if(kept,
                [&](std::size_t i) { return average_sizes[average[i]] == 1 && ward_sizes[ward[i]] == 1; });
  if (all.rows() - kept.size() > settings.max_outlier_share * all.rows()) kept = first_numbers(all.rows());

  const Matrix rest = all.select_rows(kept);
  return with_outliers(all.rows(), kept, refine(rest, agreed_cuts(rest, settings).second));
}

}  // namespace fareflow::metro
