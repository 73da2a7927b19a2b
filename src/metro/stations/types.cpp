#include "metro/stations/types.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

/// The noise of a share grows with its root, and a ratio's with the ratio itself.
double stabilised(int feature, double value) {
  if (feature == kWorkdayRatio) return std::log(value);
  return feature >= kMorningEntries && feature <= kWeekendSingles ? std::sqrt(value) : value;
}

std::vector<double> raw_point(const StationTypeModel& model, const StationFeatures& station) {
  std::vector<double> point;
  point.reserve(model.features.size());
  for (const int f : model.features)
    point.push_back(model.stabilise ? stabilised(f, station[f]) : station[f]);
  return point;
}

Matrix raw_points(const StationTypeModel& model, std::span<const StationFeatures> stations) {
  Matrix points;
  for (const StationFeatures& station : stations) points.add_row(raw_point(model, station));
  return points;
}

std::vector<double> factor_scores(const StationTypeModel& model, const StationFeatures& station) {
  std::vector<double> point = raw_point(model, station), scores;
  model.scaler.apply(point);
  fill_from_covariance(model.covariance, point);
  for (std::size_t k = 0; k < model.factors.axes.rows(); ++k) {
    scores.push_back(dot(point, model.factors.axes.row(k)));
  }
  return scores;
}

std::vector<StationFeatures> with_riders(std::span<const StationFeatures> stations) {
  std::vector<StationFeatures> used;
  for (const StationFeatures& station : stations) {
    if (std::any_of(station.begin() + kMorningEntries, station.end(),
                    [](double v) { return !std::isnan(v); })) {
      used.push_back(station);
    }
  }
  if (used.empty()) used.assign(stations.begin(), stations.end());
  return used;
}

std::vector<int> usable_features(std::span<const StationFeatures> stations) {
  Matrix all;
  for (const StationFeatures& station : stations) all.add_row(station);
  const Scaler spread = fit_scaler(all);
  std::vector<int> features;
  for (std::size_t f = 0; f < all.columns(); ++f) {
    const auto known =
        std::ranges::count_if(stations, [&](auto& station) { return !std::isnan(station[f]); });
    if (2 * known > std::ssize(stations) && spread.deviations[f] > 0) features.push_back(f);
  }
  return features;
}

void fit_factors(std::span<const StationFeatures> stations, const StationTypeSettings& settings,
                 StationTypeModel& model) {
  Matrix points = raw_points(model, stations);
  model.scaler = fit_scaler(points);
  for (std::size_t j = 0; j < model.features.size(); ++j) {
    const bool location = model.features[j] == kCentreMetres || model.features[j] == kStationsInReach;
    if (location) model.scaler.deviations[j] /= settings.location_weight;
  }
  for (std::size_t i = 0; i < points.rows(); ++i) model.scaler.apply(points.row(i));
  std::ranges::replace_if(points.values(), [](double value) { return std::isnan(value); }, 0);
  model.covariance = covariance(points);
  model.tests = test_for_factors(model.covariance, points.rows());
  model.reduced = model.tests.kmo >= settings.min_kmo && model.tests.bartlett_p <= settings.max_bartlett_p;

  // With every factor kept this only turns the axes, which leaves all distances as they were.
  model.factors = principal_factors(model.covariance);
  if (!model.reduced) return;
  constexpr std::ptrdiff_t kLeastFactors = 2;
  const auto large = [&](double variance) { return variance >= settings.min_factor_variance; };
  const auto kept =
      first_numbers(std::max(kLeastFactors, std::ranges::count_if(model.factors.variances, large)));
  model.factors.variances.resize(kept.size());
  model.factors.axes = model.factors.axes.select_rows(kept);
}

/// The two indices often disagree, so their ratio decides. It tends to creep up with the number of types, so
/// the fewest that come close to the best win, and none with a type of only a station or two.
void fit_clusters(const Matrix& points, const StationTypeSettings& settings, StationTypeModel& model) {
  const int most = std::min<int>(settings.max_types, points.rows() / settings.min_stations_per_type);
  const int last = settings.types > 0 ? settings.types : std::max(most, 1);
  const int first = settings.types > 0 ? settings.types : std::min(settings.min_types, last);
  std::vector<CMeans> tried;
  std::vector<double> merits;
  for (int count = first; count <= last; ++count) {
    tried.push_back(fuzzy_c_means(points, count, {.fuzziness = settings.fuzziness, .seed = settings.seed}));
    const Partition partition = harden(tried.back().predict(points));
    const auto& score = model.scores.emplace_back(count, davies_bouldin(points, partition),
                                                  calinski_harabasz(points, partition));
    const double merit = score.calinski_harabasz / score.davies_bouldin;
    const bool sound =
        std::cmp_greater_equal(std::ranges::min(cluster_sizes(partition)), settings.min_stations_per_type);
    merits.push_back(sound && !std::isnan(merit) ? merit : 0);
  }
  const double enough = settings.close_to_best * std::ranges::max(merits);
  const auto chosen = std::ranges::find_if(merits, [&](double merit) { return merit >= enough; });
  model.clusters = std::move(tried[chosen - merits.begin()]);
}

/// The stations' own features, weighted as c-means weights them.
StationFeatures centre_of(std::span<const StationFeatures> stations, const Matrix& memberships,
                          std::size_t type, double fuzziness) {
  StationFeatures sums{}, weights{};
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const double weight = std::pow(memberships(i, type), fuzziness);
    for (std::size_t f = 0; f < sums.size(); ++f) {
      if (std::isnan(stations[i][f])) continue;
      sums[f] += weight * stations[i][f];
      weights[f] += weight;
    }
  }
  for (std::size_t f = 0; f < sums.size(); ++f) sums[f] = weights[f] > 0 ? sums[f] / weights[f] : kNoNumber;
  return sums;
}

}  // namespace

std::vector<double> StationTypeModel::memberships(const StationFeatures& station) const {
  std::vector<double> result(types(), 1);
  if (types() > 1) clusters.predict(factor_scores(*this, station), result);
  return result;
}

StationTypeModel fit_station_types(std::span<const StationFeatures> all_stations,
                                   const StationTypeSettings& settings) {
  const std::vector<StationFeatures> stations = with_riders(all_stations);
  StationTypeModel model{.features = usable_features(stations), .stabilise = settings.stabilise};
  Matrix memberships(stations.size(), 1, 1);
  if (!model.features.empty()) {
    fit_factors(stations, settings, model);
    Matrix points;
    for (const StationFeatures& station : stations) points.add_row(factor_scores(model, station));
    fit_clusters(points, settings, model);
    memberships = model.clusters.predict(points);
  }

  std::vector<StationFeatures> centres;
  centres.reserve(memberships.columns());
  for (std::size_t type = 0; type < memberships.columns(); ++type) {
    centres.push_back(centre_of(stations, memberships, type, settings.fuzziness));
  }
  std::vector<std::size_t> order = first_numbers(centres.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t type) { return -tide_of(centres[type]); });
  for (const std::size_t type : order) model.centres.push_back(centres[type]);
  if (!model.features.empty()) model.clusters.centres = model.clusters.centres.select_rows(order);
  model.names = name_types(model.centres, stations, settings.names);
  return model;
}

}  // namespace fareflow::metro
