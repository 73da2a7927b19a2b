#include "metro/stations/names.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "learn/factors.hpp"

namespace fareflow::metro {
namespace {

constexpr std::string_view kUnknownUse = "unknown";

/// What can tell types of one land use apart, with the words for its low, middle and high values.
struct TypeTrait {
  double (*measure)(const StationFeatures&);
  std::array<std::string_view, 3> words;
};

template <StationFeature feature>
double value_of(const StationFeatures& features) {
  return features[feature];
}

constexpr std::array<TypeTrait, 5> kTypeTraits{{
    {value_of<kCentreMetres>, {"inner", "middle", "outer"}},
    {[](const StationFeatures& features) { return std::abs(tide_of(features)); },
     {"weak_tide", "moderate_tide", "strong_tide"}},
    {value_of<kEntryPeakHour>, {"early_peak", "middle_peak", "late_peak"}},
    {value_of<kWorkdayRatio>, {"weekends", "all_week", "workdays"}},
    {value_of<kWorkdaySingles>, {"regulars", "some_visitors", "visitors"}},
}};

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

std::string use_of(const StationFeatures& centre, const Scaler& scaler, bool has_tides,
                   const TypeNameSettings& settings) {
  const double tide = tide_of(centre);
  std::string use = tide > 0 ? "residential" : "office";
  if (std::abs(tide) >= settings.clear_tide) return use;
  if (visitor_score(centre, scaler) >= settings.visitor_deviations) return "tourist_hub";
  if (!has_tides) return std::string(kUnknownUse);
  return std::abs(tide) >= settings.slight_tide ? "mixed_" + use : "mixed";
}

/// The trait in which the centres lie most standard deviations of the stations apart. Null if none differs.
const TypeTrait* telling_trait(std::span<const StationFeatures> centres,
                               std::span<const StationFeatures> stations) {
  const TypeTrait* best = nullptr;
  double widest = 1e-6;
  for (const TypeTrait& trait : kTypeTraits) {
    Matrix values(0, 1);
    for (const StationFeatures& station : stations) values.add_row(std::array{trait.measure(station)});
    const Scaler scaler = fit_scaler(values);
    std::vector<double> scores;
    for (const StationFeatures& centre : centres)
      scaler.apply({&scores.emplace_back(trait.measure(centre)), 1});
    if (std::ranges::any_of(scores, [](double score) { return std::isnan(score); })) continue;
    if (const auto [low, high] = std::ranges::minmax(scores); high - low > widest) {
      widest = high - low;
      best = &trait;
    }
  }
  return best;
}

/// Renames some types of one use. Those that still share a word are numbered in the trait's order.
void tell_apart(std::vector<std::size_t> types, std::span<const StationFeatures> centres,
                std::span<const StationFeatures> stations, std::vector<std::string>& names) {
  std::vector<StationFeatures> alike;
  alike.reserve(types.size());
  for (const std::size_t type : types) alike.push_back(centres[type]);
  if (const TypeTrait* trait = telling_trait(alike, stations)) {
    std::ranges::stable_sort(types, {}, [&](std::size_t type) { return trait->measure(centres[type]); });
    for (std::size_t rank = 0; rank < types.size(); ++rank) {
      std::string& name = names[types[rank]];
      name = name == kUnknownUse ? "" : name + '_';
      name += trait->words[(6 * rank + 3) / (2 * types.size())];  // the third that holds the rank's middle
    }
  }
  const std::vector<std::string> plain = names;
  std::map<std::string, int> seen;
  for (const std::size_t type : types) {
    if (std::ranges::count(plain, plain[type]) > 1) names[type] += '_' + std::to_string(++seen[plain[type]]);
  }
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
  const bool has_tides = std::ranges::any_of(
      stations, [](const StationFeatures& station) { return std::abs(tide_of(station)) > 1e-6; });
  std::vector<std::string> names;
  std::map<std::string, std::vector<std::size_t>> by_use;
  for (const StationFeatures& centre : centres) {
    names.push_back(use_of(centre, scaler, has_tides, settings));
    by_use[names.back()].push_back(names.size() - 1);
  }
  for (const auto& [use, types] : by_use) {
    if (types.size() > 1) tell_apart(types, centres, stations, names);
  }
  return names;
}

}  // namespace fareflow::metro
