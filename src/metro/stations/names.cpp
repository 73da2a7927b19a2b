#include "metro/stations/names.hpp"

#include <algorithm>
#include <cmath>

#include "learn/factors.hpp"

namespace fareflow::metro {
namespace {

/// The mean z-score of the signs of visitors that are known.
double visitor_score(StationFeatures centre, const Scaler& scaler) {
  scaler.apply(centre);
  double sum = 0, count = 0;
  for (const double z :
       {centre[kWorkdaySingles], centre[kWeekendSingles], centre[kAttraction], -centre[kWorkdayRatio]}) {
    if (std::isnan(z) || z == 0) continue;
    sum += z;
    count += 1;
  }
  return count > 0 ? sum / count : 0;
}

std::string name_of(const StationFeatures& centre, const Scaler& scaler, const TypeNameSettings& settings) {
  const double tide = tide_of(centre);
  std::string use = tide > 0 ? "residential" : "office";
  if (std::abs(tide) >= settings.clear_tide) return use;
  if (visitor_score(centre, scaler) >= settings.visitor_deviations) return "tourist_hub";
  return std::abs(tide) >= settings.slight_tide ? "mixed_" + use : "mixed";
}

}  // namespace

double tide_of(const StationFeatures& f) {
  double homes = 0, jobs = 0;
  for (const auto& [home, job] :
       {std::pair(kMorningEntries, kMorningExits), {kEveningExits, kEveningEntries}}) {
    if (std::isnan(f[home] + f[job])) continue;
    homes += f[home];
    jobs += f[job];
  }
  if (homes + jobs > 0) return (homes - jobs) / (homes + jobs);
  const double by_places = f[kResidentialShare] - f[kOfficeShare];
  return std::isnan(by_places) ? 0 : by_places;
}

std::vector<std::string> name_types(std::span<const StationFeatures> centres,
                                    std::span<const StationFeatures> stations,
                                    const TypeNameSettings& settings) {
  Matrix all(0, kStationFeatureCount);
  for (const StationFeatures& station : stations) all.add_row(station);
  const Scaler scaler = fit_scaler(all);
  std::vector<std::string> plain, names;
  for (const StationFeatures& centre : centres) {
    plain.push_back(name_of(centre, scaler, settings));
    const auto repeats = std::ranges::count(plain, plain.back());
    names.push_back(repeats == 1 ? plain.back() : plain.back() + '_' + std::to_string(repeats));
  }
  return names;
}

}  // namespace fareflow::metro
