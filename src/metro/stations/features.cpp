#include "metro/stations/features.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "learn/statistics.hpp"
#include "network/route_finder.hpp"

namespace fareflow::metro {
namespace {

using GateSeries = GateCounts::Series;
constexpr double kGateSlotsPerHour = GateCounts::kSlots / 24.0;

GateSeries operator+(GateSeries a, const GateSeries& b) {
  std::ranges::transform(a, b, a.begin(), std::plus{});
  return a;
}

double timed(const GateSeries& series) { return sum(series) - series[GateCounts::kUntimed]; }

double during(const GateSeries& series, double first_hour, double hours) {
  double riders = 0;
  for (auto slot = std::lround(first_hour * kGateSlotsPerHour);
       slot < (first_hour + hours) * kGateSlotsPerHour; ++slot) {
    riders += series[slot % GateCounts::kSlots];
  }
  return riders;
}

/// The mean of the hours, weighted by the fourth power of their counts. The busiest hour alone would jump by
/// ten hours on one rider at a station with two equal peaks.
double peak_hour(const GateSeries& series) {
  constexpr int kFirstHour = 3;  // the small hours end a day
  double weights = 0, hours = 0;
  for (int hour = kFirstHour; hour < kFirstHour + 24; ++hour) {
    const double weight = std::pow(during(series, hour, 1), 4);
    weights += weight;
    hours += weight * (hour + 0.5);
  }
  return weights > 0 ? hours / weights : kNoNumber;
}

GateCounts total_of(std::span<const GateCounts> stations) {
  GateCounts total;
  for (const GateCounts& counts : stations) total += counts;
  return total;
}

struct Share {
  double part;
  double whole;
};

void add_use(std::span<const Station> stations, const StationUse& use, const StationFeatureSettings& settings,
             std::span<StationFeatures> features) {
  const GateCounts all_workdays = total_of(use.workday), all_weekends = total_of(use.weekend);
  const Peaks peaks = find_peaks(use, settings);
  for (std::size_t i = 0; i < stations.size(); ++i) {
    if (index(stations[i]) >= use.workday.size()) continue;
    const GateCounts &workday = use.workday[index(stations[i])], &weekend = use.weekend[index(stations[i])];
    if (sum(workday.entries + workday.exits + weekend.entries + weekend.exits) == 0) continue;
    const auto shrunk = [&](const auto& share_of) {
      const Share own = share_of(workday, weekend), usual = share_of(all_workdays, all_weekends);
      if (usual.whole == 0) return kNoNumber;
      return (own.part + settings.prior_riders * usual.part / usual.whole) /
             (own.whole + settings.prior_riders);
    };
    const auto in_peak = [&](GateSeries GateCounts::* series, double hour) {
      if (std::isnan(hour)) return kNoNumber;
      return shrunk([&](const GateCounts& work, const GateCounts&) {
        return Share{during(work.*series, hour, settings.peak_hours), timed(work.*series)};
      });
    };
    StationFeatures& f = features[i];
    f[kMorningEntries] = in_peak(&GateCounts::entries, peaks.morning_hour);
    f[kEveningEntries] = in_peak(&GateCounts::entries, peaks.evening_hour);
    f[kMorningExits] = in_peak(&GateCounts::exits, peaks.morning_hour);
    f[kEveningExits] = in_peak(&GateCounts::exits, peaks.evening_hour);
    const double on_workdays = shrunk([](const GateCounts& work, const GateCounts& rest) {
      return Share{sum(work.entries), sum(work.entries + rest.entries)};
    });
    if (on_workdays > 0 && on_workdays < 1) {
      f[kWorkdayRatio] = on_workdays / use.workdays / ((1 - on_workdays) / use.weekend_days);
    }
    f[kWorkdaySingles] = shrunk([](auto& work, auto&) { return Share{work.singles, work.typed}; });
    f[kWeekendSingles] = shrunk([](auto&, auto& rest) { return Share{rest.singles, rest.typed}; });
    f[kWorkdayPeakHour] = peak_hour(workday.entries + workday.exits);
    f[kWeekendPeakHour] = peak_hour(weekend.entries + weekend.exits);
    f[kEntryPeakHour] = peak_hour(workday.entries + weekend.entries);
    f[kExitPeakHour] = peak_hour(workday.exits + weekend.exits);
  }
}

void add_places(Position position, std::span<const Place> places, double nearby_metres, StationFeatures& f) {
  if (!position.known() || places.empty()) return;
  constexpr double kLeastMetresPerDegree = 110'000;
  std::array<double, 4> counts{};
  for (const Place& place : places) {
    if (std::abs(place.position.lat - position.lat) * kLeastMetresPerDegree > nearby_metres) continue;
    if (distance_metres(position, place.position) <= nearby_metres) ++counts[index(place.category)];
  }
  f[kAttraction] = counts[index(PlaceCategory::attraction)] > 0 ? 1 : 0;
  const double total = sum(counts);
  if (total == 0) return;
  f[kResidentialShare] = counts[index(PlaceCategory::residential)] / total;
  f[kOfficeShare] = counts[index(PlaceCategory::office)] / total;
}

/// Returns the station that reaches the most others, and of those the one that does so soonest.
Station add_reach(std::span<const Station> stations, network::RouteFinder& finder,
                  const network::MetroGraph& graph, double reach_seconds,
                  std::span<StationFeatures> features) {
  Station centre = Station::none;
  std::pair<std::size_t, double> best{graph.stations().size(), 0};
  for (std::size_t i = 0; i < stations.size(); ++i) {
    if (!graph.serves(stations[i])) continue;
    finder.start_from(stations[i]);
    std::pair<std::size_t, double> remoteness;  // stations out of reach, and seconds to the others
    features[i][kStationsInReach] = 0;
    for (const Station other : graph.stations()) {
      const double seconds = finder.cost_seconds_to(other);
      if (std::isinf(seconds)) {
        ++remoteness.first;
      } else if (other != stations[i]) {
        remoteness.second += seconds;
        if (seconds <= reach_seconds) ++features[i][kStationsInReach];
      }
    }
    if (remoteness < best) std::tie(best, centre) = std::pair(remoteness, stations[i]);
  }
  return centre;
}

/// The median position, which far suburbs do not pull.
Position middle_of(std::span<const Position> positions) {
  std::vector<double> lats, lons;
  for (const Position position : positions) {
    if (!position.known()) continue;
    lats.push_back(position.lat);
    lons.push_back(position.lon);
  }
  if (lats.empty()) return {};
  return {median(lats), median(lons)};
}

}  // namespace

GateCounts& GateCounts::operator+=(const GateCounts& other) {
  entries = entries + other.entries;
  exits = exits + other.exits;
  singles += other.singles;
  typed += other.typed;
  return *this;
}

Peaks find_peaks(const StationUse& use, const StationFeatureSettings& settings) {
  const GateCounts total = total_of(use.workday);
  const GateSeries both = total.entries + total.exits;
  const auto busiest = [&](int first_slot) {
    double best_hour = kNoNumber, most = 0;
    for (int slot = first_slot; slot < first_slot + 12 * kGateSlotsPerHour; ++slot) {
      const double hour = slot / kGateSlotsPerHour, riders = during(both, hour, settings.peak_hours);
      const bool on_one_side = hour >= 12 || hour + settings.peak_hours <= 12;
      if (on_one_side && riders > most) std::tie(most, best_hour) = std::pair(riders, hour);
    }
    return best_hour;
  };
  return {busiest(0), busiest(GateCounts::kSlots / 2)};
}

std::vector<StationFeatures> station_features(std::span<const Station> stations, const StationUse& use,
                                              std::span<const Position> positions,
                                              std::span<const Place> places, const network::MetroGraph& graph,
                                              const StationFeatureSettings& settings) {
  std::vector<StationFeatures> features(stations.size(), unknown_features());
  add_use(stations, use, settings, features);

  const auto position_of = [&](Station station) {
    const bool listed = index(station) < positions.size() && positions[index(station)].known();
    return listed ? positions[index(station)] : graph.position(station);
  };
  std::vector<Position> own_positions;
  for (const Station station : stations) own_positions.push_back(position_of(station));

  network::RouteFinder finder(graph, {.max_routes = 1, .change_seconds = 0});
  const Station hub = add_reach(stations, finder, graph, settings.reach_minutes * kMinute, features);
  Position centre = settings.centre.known() ? settings.centre : position_of(hub);
  if (hub == Station::none && !centre.known()) centre = middle_of(own_positions);
  finder.start_from(hub);
  for (std::size_t i = 0; i < stations.size(); ++i) {
    add_places(own_positions[i], places, settings.nearby_metres, features[i]);
    if (centre.known() && own_positions[i].known()) {
      features[i][kCentreMetres] = distance_metres(centre, own_positions[i]);
    } else if (stations[i] == hub) {
      features[i][kCentreMetres] = 0;
    } else if (const auto routes = finder.routes_to(stations[i]); !routes.empty()) {
      features[i][kCentreMetres] = routes.front().metres;
    }
  }
  return features;
}

}  // namespace fareflow::metro
