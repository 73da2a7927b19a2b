#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "metro/routes/estimator.hpp"
#include "metro/routes/loads.hpp"
#include "metro/stations/types.hpp"

// What the stages of station types and route choice hand on.
namespace fareflow::stages {

/// From `station_types`.
struct StationTypes {
  metro::StationTypeModel model;
  std::vector<metro::StationFeatures> features;  ///< by code; all NaN for a station of which nothing is known
};

/// From `crowding`: see metro/routes/crowding.hpp.
struct Crowding {
  std::vector<double> by_section;
};

/// From `route_models`.
struct RouteChoice {
  std::shared_ptr<metro::ShareEstimator> estimator;
};

/// Riders, or their fares, between two stations.
struct Demand {
  enum Kind : std::uint8_t {
    fares,     ///< in metro::kFareParts, over all days
    entering,  ///< in the minute
    leaving,   ///< in the minute, with no time of entry
    counted,   ///< entering in an interval of unknown length that starts at the minute
    untimed,
  };

  Station origin;       ///< `none` if unknown
  Station destination;  ///< likewise
  Kind kind;
  Day day;
  std::int32_t minute;  ///< from the midnight that starts `day`
  std::int64_t amount;
};

/// From `route_demand`, for each bucket: some origins, and all their demand in the order of its members.
struct OriginDemand {
  std::vector<Station> origins;
  std::vector<Demand> rows;
};

/// From `route_shares`, for each bucket: one for each of OriginDemand::origins.
using OriginShares = std::vector<metro::RouteShares>;

/// From `section_loads`.
struct PeriodLoads {
  metro::Loads loads;
  Seconds period_seconds;
};

}  // namespace fareflow::stages
