#include "stages/rail/settings.hpp"

#include <fmt/format.h>

namespace fareflow::stages {

using namespace engine;

Settings residence_settings(rail::ResidenceSettings& settings) {
  constexpr Bounds kSmallShare{0.001, 0.5}, kWeight{0, 100};
  rail::EvidenceSettings& evidence = settings.evidence;
  const auto weight = [&](std::string_view key, float& field, std::string_view of) {
    return setting(fmt::format("residence.{}_weight", key), field,
                   fmt::format("The log odds that a city gains by {}.", of), kWeight);
  };
  return {
      duration("residence.transfer_hours", evidence.transfer_seconds, kHour,
               "The longest pause that is only a change of trains."),
      setting("residence.close_km", evidence.close_km, "Someone may live between two cities this close.",
              {0, 10'000}),
      setting("residence.even_pause_days", evidence.even_pause_days,
              "A pause of this length speaks neither for nor against a home.", {0.1, 365}),
      setting("residence.vacation_weight", evidence.vacation_weight,
              "What a day of a holiday or vacation counts in the length of a pause.", kShare),
      setting("residence.unticketed_share", evidence.unticketed_share,
              "Of moves between cities: those made by other means.", kSmallShare),
      setting("residence.move_share", settings.move_share,
              "Of passengers: those who move from one year to the next.", kSmallShare),
      setting("residence.pause_weight", settings.pause_weight, "On the log odds of a city's pauses.",
              kWeight),
      weight("ordinary", settings.ordinary_weight, "all days outside holidays and vacations"),
      weight("weekend", settings.weekend_weight, "all weekend nights"),
      weight("visits", settings.visits_weight, "all visits"),
      weight("origin", settings.origin_weight, "being the year's first origin"),
      weight("holiday", settings.holiday_weight, "all holiday ends"),
      weight("native", settings.native_weight, "being the native place"),
      weight("school", settings.school_weight, "all term time next to student tickets"),
  };
}

Settings ring_settings(rail::RingSettings& settings) {
  constexpr Bounds kFactor{1e-4, 1e4}, kAge{0, 150};
  Settings all = {
      choice_setting("rings.method", settings.method, {"residence", "plain"},
                     "`plain` is the baseline: DBSCAN on time alone."),
      setting("rings.threshold_days", settings.distance.threshold_days,
              "A weighted pause this long cuts a ring.", kFactor),
      setting("rings.plain_threshold_days", settings.plain_threshold_days, "The baseline's radius.", kFactor),
      duration("rings.transfer_hours", settings.transfer_seconds, kHour,
               "A same-city leg this soon after coming home ends that ring."),
      duration("rings.outing_hours", settings.outing_seconds, kHour,
               "A same-city leg and its return this soon are one ring."),
      setting("rings.student_age", settings.student_age, "The oldest who count as students.", kAge),
      setting("rings.retired_age", settings.retired_age, "The youngest who count as retired.", kAge),
  };
  for (std::size_t term = 0; term < rail::kTerms; ++term) {
    all.push_back(setting(fmt::format("rings.{}_weight", rail::kTermNames[term]),
                          settings.distance.weights[term], "Multiplies a pause of which this term holds.",
                          kFactor));
  }
  return all;
}

Settings forest_settings(const std::string& section, rail::TrainingSettings& settings) {
  return {setting(section + ".trees", settings.trees, "In the forest.", {1, kMostTrees}),
          setting(section + ".leaf_rows", settings.leaf_rows,
                  "The fewest in a leaf; 0 to choose by validation.")};
}

Settings label_settings(const std::string& section, std::int64_t& rows, double& standard_errors) {
  return {setting(section + ".training_labels", rows,
                  "It learns from a sample of about this many rows of labels.", kFromOne),
          setting(section + ".standard_errors", standard_errors,
                  "What is learnt replaces the default only if it leads by this many on people left out.",
                  kAnySign)};
}

}  // namespace fareflow::stages
