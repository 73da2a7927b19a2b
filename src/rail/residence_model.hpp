#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "learn/forest.hpp"
#include "rail/residence.hpp"
#include "rail/training.hpp"

namespace fareflow::rail {

/// What the forest knows of a candidate city. A `lead` is over the best of the other candidates.
enum class Feature : std::uint8_t {
  score_lead,
  pauses_lead,
  stay_lead,
  ordinary_days_lead,
  weekend_lead,
  visits_lead,
  holiday_lead,
  school_lead,
  other_years_lead,
  native,
  first_origin,
  last_destination,
  stay_share,
  ordinary_share,
  visits,
  gaps,
  tickets,
  cities,
  age,
  native_visited,
  first_day,
  last_day,
  rival_native,
  rival_stay,
};
inline constexpr std::array<std::string_view, 24> kFeatureNames = {
    "score_lead",       "pauses_lead",    "stay_lead",    "ordinary_days_lead",
    "weekend_lead",     "visits_lead",    "holiday_lead", "school_lead",
    "other_years_lead", "native",         "first_origin", "last_destination",
    "stay_share",       "ordinary_share", "visits",       "gaps",
    "tickets",          "cities",         "age",          "native_visited",
    "first_day",        "last_day",       "rival_native", "rival_stay"};
inline constexpr std::size_t kFeatures = kFeatureNames.size();

/// Years of passengers, each with the features of its candidate cities.
struct CandidateRows {
  std::vector<float> values;  ///< kFeatures to a candidate
  std::vector<City> cities;
  std::vector<std::size_t> ends;  ///< of each year's candidates

  /// Adds a year, with the candidates whose score is within `doubt` of the best.
  void add(const Context& context, const Evidence& evidence, const TravelYear& year,
           std::span<const Ticket> history, const Passenger& passenger, float doubt);
  void clear() { values.clear(), cities.clear(), ends.clear(); }

  std::size_t first(std::size_t year) const { return year == 0 ? 0 : ends[year - 1]; }
  std::span<const float> row(std::size_t candidate) const {
    return std::span(values).subspan(candidate * kFeatures, kFeatures);
  }
  float at(std::size_t candidate, Feature feature) const { return row(candidate)[index(feature)]; }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & values & cities & ends;
  }
};

/// Corrects the homes that were found without labels.
struct ResidenceModel {
  Forest forest;  ///< empty if it did no better than the score alone
  /// A city this far behind in score is out of the running. A year with one city left needs no tree.
  float doubt = 0;
  double score_weight = 1, forest_weight = 0;  ///< on the two log odds
  double in_running = 1;                       ///< the share of homes that are among the cities left

  bool trained() const { return doubt > 0; }
  /// The likeliest of one year's candidates. `votes` has the forest's for all of `rows`, or is empty.
  Residence choose(const CandidateRows& rows, std::size_t year, std::span<const ClassShares> votes) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & forest & doubt & score_weight & forest_weight & in_running;
  }
};

/// A candidate on which the first trees agree this well needs no more of them.
inline constexpr float kSettledHomeShare = 0.97F;

/// The forest's log odds that a candidate is the home.
double log_odds_of(const ClassShares& vote);

/// Finds the homes of many passengers with a model. The forest is asked about all of them at once.
class ResidenceBatch {
 public:
  ResidenceBatch(const Context& context, const ResidenceSettings& settings, const ResidenceModel& model)
      : context_(context), model_(model), finder_(context, settings) {}

  void clear();
  void add(std::span<const Ticket> history, const Passenger& passenger);
  void decide();
  /// Of the passenger added at this place, once decided.
  std::span<const Residence> homes(std::size_t passenger) const {
    return std::span(homes_).subspan(firsts_[passenger], firsts_[passenger + 1] - firsts_[passenger]);
  }

 private:
  const Context& context_;
  const ResidenceModel& model_;
  ResidenceFinder finder_;
  ForestScorer scorer_;
  CandidateRows doubtful_;
  std::vector<std::size_t> doubtful_homes_, firsts_ = {0};
  std::vector<Residence> homes_;
};

}  // namespace fareflow::rail
