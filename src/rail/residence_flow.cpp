#include <fmt/format.h>

#include "rail/residence_training.hpp"

namespace fareflow::rail {
namespace {

constexpr int kMostSteps = 4;
/// A step before the last must take this share of the years that are left.
constexpr double kLeastShare = 0.15;

/// Each names at most one city of a year: the one whose feature is positive.
constexpr std::array<std::pair<Feature, std::string_view>, 9> kPlaces = {{
    {Feature::first_origin, "first origin"},
    {Feature::last_destination, "last destination"},
    {Feature::native, "native place"},
    {Feature::stay_lead, "city of the longest stay"},
    {Feature::ordinary_days_lead, "city of the most ordinary days"},
    {Feature::weekend_lead, "city of the most weekend nights"},
    {Feature::visits_lead, "city of the most visits"},
    {Feature::holiday_lead, "city of the most holiday ends"},
    {Feature::school_lead, "school"},
}};

struct Year {
  std::array<City, kPlaces.size()> places;
  City chosen;
};

/// Takes the years in which two places are one city. They may be the same place.
struct Step {
  std::size_t a = 0, b = 0;
  std::int64_t taken = 0, agreed = 0;

  bool takes(const Year& year) const {
    return year.places[a] != City::none && year.places[a] == year.places[b];
  }
  /// Shrunk a little, so that of two faultless steps the wider wins.
  double purity() const { return static_cast<double>(agreed) / (static_cast<double>(taken) + 1); }
};

Step best_step(std::span<const Year> years, bool last) {
  Step best;
  for (std::size_t a = 0; a < kPlaces.size(); ++a) {
    for (std::size_t b = a; b < (last ? a + 1 : kPlaces.size()); ++b) {
      Step step = {a, b};
      for (const Year& year : years) {
        if (!step.takes(year)) continue;
        ++step.taken;
        step.agreed += year.places[a] == year.chosen ? 1 : 0;
      }
      const bool wide = static_cast<double>(step.taken) >= kLeastShare * static_cast<double>(years.size());
      if (last ? step.agreed > best.agreed : wide && step.purity() > best.purity()) best = step;
    }
  }
  return best;
}

}  // namespace

std::vector<FlowRule> restate_as_rules(const CandidateRows& rows, std::span<const City> chosen) {
  std::array<std::vector<Year>, kTripGroups.size()> groups;
  for (std::size_t number = 0; number < chosen.size(); ++number) {
    Year& year = groups[trip_group_of(rows, number)].emplace_back();
    year.chosen = chosen[number];
    year.places.fill(City::none);
    for (std::size_t i = rows.first(number); i < rows.ends[number]; ++i) {
      for (std::size_t place = 0; place < kPlaces.size(); ++place) {
        if (rows.at(i, kPlaces[place].first) > 0) year.places[place] = rows.cities[i];
      }
    }
  }
  std::vector<FlowRule> flow;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (int number = 1; number <= kMostSteps; ++number) {
      const Step step = best_step(groups[group], number == kMostSteps);
      if (step.taken == 0) break;
      const std::string_view a = kPlaces[step.a].second, b = kPlaces[step.b].second;
      flow.push_back({group,
                      a == b ? fmt::format("the {}", a) : fmt::format("the {}, if it is also the {}", a, b),
                      step.taken, static_cast<double>(step.agreed) / static_cast<double>(step.taken)});
      std::erase_if(groups[group], [&](const Year& year) { return step.takes(year); });
    }
  }
  return flow;
}

}  // namespace fareflow::rail
