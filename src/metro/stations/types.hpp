#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "learn/c_means.hpp"
#include "learn/factors.hpp"
#include "metro/stations/features.hpp"
#include "metro/stations/names.hpp"

namespace fareflow::metro {

struct StationTypeSettings {
  int types = 0;  ///< 0 chooses the number
  int min_types = 3;
  int max_types = 8;
  int min_stations_per_type = 3;  ///< a small network thus gets fewer than `min_types`
  double close_to_best = 0.9;     ///< as a share of the best ratio of the two indices
  double fuzziness = 2;
  double min_kmo = 0.5;
  double max_bartlett_p = 0.05;
  double min_factor_variance = 1;  ///< Kaiser's rule
  /// Of the distance to the centre and the stations in reach. Both measure one thing, and not a land use.
  double location_weight = 0.5;
  bool stabilise = true;  ///< take the square roots of shares and the logarithm of the workday ratio
  TypeNameSettings names;
  std::uint64_t seed = 0;
};

/// How one number of types fared.
struct TypeCountScore {
  int types = 0;
  double davies_bouldin = 0;
  double calinski_harabasz = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & types & davies_bouldin & calinski_harabasz;
  }
};

/// It holds no station's code, so it serves on another network.
struct StationTypeModel {
  std::vector<int> features;  ///< the StationFeatures that it uses
  bool stabilise = true;
  Scaler scaler;  ///< with the weights
  Matrix covariance;
  FactorTests tests;
  bool reduced = false;  ///< whether the tests passed
  Factors factors;       ///< those that were kept; all, if the tests failed
  CMeans clusters;
  std::vector<TypeCountScore> scores;
  std::vector<std::string> names{"mixed"};  ///< by type, from the most residential to the least
  std::vector<StationFeatures> centres;     ///< by type

  std::size_t types() const { return names.size(); }
  /// They sum to 1. A missing feature takes the value that the known ones predict.
  std::vector<double> memberships(const StationFeatures& station) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & features & stabilise & scaler & covariance & tests & reduced & factors.variances & factors.axes;
    archive & clusters & scores & names & centres;
  }
};

/// Learns from the stations that have riders, and from the features that most of them have and that vary.
/// With nothing to tell stations apart there is one type.
StationTypeModel fit_station_types(std::span<const StationFeatures> stations,
                                   const StationTypeSettings& settings = {});

}  // namespace fareflow::metro
