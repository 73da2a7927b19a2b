#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/geography.hpp"
#include "core/time.hpp"
#include "network/graph.hpp"

namespace fareflow::metro {

/// The 16 features of a station, as places in StationFeatures.
enum StationFeature : std::uint8_t {
  kResidentialShare,
  kOfficeShare,
  kAttraction,
  kCentreMetres,
  kStationsInReach,
  kMorningEntries,
  kEveningEntries,
  kMorningExits,
  kEveningExits,
  kWorkdayRatio,
  kWorkdaySingles,
  kWeekendSingles,
  kWorkdayPeakHour,
  kWeekendPeakHour,
  kEntryPeakHour,
  kExitPeakHour,
  kStationFeatureCount
};

inline constexpr std::array<std::string_view, kStationFeatureCount> kStationFeatureNames{
    "residential_share",  "office_share",        "attraction",           "centre_metres",
    "stations_in_reach",  "morning_entry_share", "evening_entry_share",  "morning_exit_share",
    "evening_exit_share", "workday_ratio",       "workday_single_share", "weekend_single_share",
    "workday_peak_hour",  "weekend_peak_hour",   "entry_peak_hour",      "exit_peak_hour"};

/// NaN where the inputs cannot give one.
using StationFeatures = std::array<double, kStationFeatureCount>;

inline StationFeatures unknown_features() {
  StationFeatures features;
  features.fill(kNoNumber);
  return features;
}

/// What passed a station's gates on one kind of day.
struct GateCounts {
  static constexpr std::size_t kSlots = 48;
  static constexpr Seconds kSlot = kDay / kSlots;
  static constexpr std::size_t kUntimed = kSlots;
  using Series = std::array<double, kSlots + 1>;  ///< by half hour of the clock, then those with no time

  Series entries{};
  Series exits{};
  double singles = 0;  ///< entries by a single-journey ticket
  double typed = 0;    ///< entries whose kind of ticket is known

  static std::size_t slot_of(Seconds time) { return time_of_day(time) / kSlot; }
  GateCounts& operator+=(const GateCounts& other);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & entries & exits & singles & typed;
  }
};

/// Of all stations, by code. Holidays count as weekends.
struct StationUse {
  std::vector<GateCounts> workday;
  std::vector<GateCounts> weekend;
  int workdays = 0;
  int weekend_days = 0;
};

enum class PlaceCategory : std::uint8_t { residential, office, attraction, other };

struct Place {
  PlaceCategory category;
  Position position;
};

struct StationFeatureSettings {
  double nearby_metres = 800;
  double reach_minutes = 20;
  double peak_hours = 2;     ///< the length of the morning peak and of the evening peak
  double prior_riders = 10;  ///< each share starts from the network's, worth this many riders
  Position centre;           ///< if unknown, the station from which the others are quickest to reach
};

/// The hours at which the peaks start: the network's busiest before and after noon on working days.
struct Peaks {
  double morning_hour = kNoNumber;
  double evening_hour = kNoNumber;
};

Peaks find_peaks(const StationUse& use, const StationFeatureSettings& settings);

/// The features of each of `stations`. `positions` is by station code; it, `places` and `graph` may be empty.
std::vector<StationFeatures> station_features(std::span<const Station> stations, const StationUse& use,
                                              std::span<const Position> positions,
                                              std::span<const Place> places, const network::MetroGraph& graph,
                                              const StationFeatureSettings& settings = {});

}  // namespace fareflow::metro
