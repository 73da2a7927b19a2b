#pragma once

#include <span>
#include <string>
#include <vector>

#include "metro/stations/features.hpp"

namespace fareflow::metro {

struct TypeNameSettings {
  double clear_tide = 0.35;  ///< from here on, a type is residential or office
  double slight_tide = 0.1;  ///< from here on, a mixed type leans to one of them
  /// How far a tourist type's tickets or weekends lie from the stations' mean.
  double visitor_deviations = 1;
};

/// From 1, where riders only leave in the morning and come back in the evening, to -1 for the reverse.
/// Without times it is the share of residential places less that of offices, and without those 0.
double tide_of(const StationFeatures& features);

/// residential, mixed_residential, mixed, mixed_office, office or tourist_hub; unknown if no station has a
/// tide. Types of one use are told apart by the trait in which they differ most, as in `residential_outer`.
std::vector<std::string> name_types(std::span<const StationFeatures> centres,
                                    std::span<const StationFeatures> stations,
                                    const TypeNameSettings& settings);

}  // namespace fareflow::metro
