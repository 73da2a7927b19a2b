#pragma once

#include <string>
#include <vector>

#include "rail/residence_model.hpp"

namespace fareflow::rail {

/// Years of passengers whose home is known. A person's years come together.
struct LabelledYears {
  CandidateRows rows;
  std::vector<City> homes;
  std::vector<std::uint64_t> people;  ///< hashes of the ids

  void append(const LabelledYears& other);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & rows & homes & people;
  }
};

/// Passengers are reported by their tickets in the year, in these groups.
inline constexpr std::array<std::string_view, 3> kTripGroups = {"1", "2", "3+"};

/// One step of the forest restated: it takes the years that it fits, of those that no earlier step took.
struct FlowRule {
  std::size_t trip_group;
  std::string rule;
  std::int64_t years;
  double agreement;  ///< with the model
};

/// Years whose confidence lies in one band.
struct ConfidenceBand {
  std::int64_t years = 0, right = 0;
  double confidence = 0;  ///< summed
};
/// Where each band starts.
inline constexpr std::array kConfidenceBands = {0.0, 0.6, 0.8, 0.9, 0.99};

/// Every figure is of people whom the trees asked had not seen.
struct ResidenceTraining {
  ResidenceModel model;
  Contest contest;
  std::array<Contest, kTripGroups.size()> by_trips;
  std::array<ConfidenceBand, kConfidenceBands.size()> bands;
  std::vector<double> importance;  ///< by Feature, even if the forest lost
  std::vector<FlowRule> flow;
};

ResidenceTraining train_residence(const LabelledYears& labelled, const TrainingSettings& settings);

/// A short list of rules that picks the `chosen` city of each year as often as it can.
std::vector<FlowRule> restate_as_rules(const CandidateRows& rows, std::span<const City> chosen);

inline std::size_t trip_group_of(const CandidateRows& rows, std::size_t year) {
  return std::min<std::size_t>(rows.at(rows.first(year), Feature::tickets), kTripGroups.size()) - 1;
}

}  // namespace fareflow::rail
