#include "rail/residence_training.hpp"

#include "learn/logit.hpp"

namespace fareflow::rail {
namespace {

/// Odds of 1 in 55: a city this close behind always stays in the running.
constexpr float kLeastDoubt = 4;
/// The share of labelled homes that may be left out of the running to spare the forest.
constexpr double kSpared = 0.0005;
/// Of the prior that the score is calibrated as it is. It weighs about as much as 100 doubtful years.
constexpr double kPriorPrecision = 10;

float doubt_of(const LabelledYears& labelled) {
  const CandidateRows& rows = labelled.rows;
  std::vector<float> behind;
  for (std::size_t year = 0; year < rows.ends.size(); ++year) {
    for (std::size_t i = rows.first(year); i < rows.ends[year]; ++i) {
      if (rows.cities[i] == labelled.homes[year]) behind.push_back(-rows.at(i, Feature::score_lead));
    }
  }
  if (behind.empty()) return kLeastDoubt;
  const auto last_kept =
      behind.end() - 1 - static_cast<std::ptrdiff_t>(kSpared * static_cast<double>(behind.size()));
  std::ranges::nth_element(behind, last_kept);
  return std::max(*last_kept, kLeastDoubt);
}

/// The candidates in the running. The forest learns from the years that have more than one.
struct Running {
  CandidateRows rows;
  LabelledRows contested;
  std::vector<std::size_t> contested_places;  ///< in `rows`
  std::size_t homes = 0;

  Running(const LabelledYears& labelled, float doubt) {
    const CandidateRows& all = labelled.rows;
    for (std::size_t year = 0; year < all.ends.size(); ++year) {
      std::size_t end = all.first(year);
      while (end < all.ends[year] && all.at(end, Feature::score_lead) >= -doubt) ++end;
      for (std::size_t i = all.first(year); i < end; ++i) {
        const bool home = all.cities[i] == labelled.homes[year];
        homes += home ? 1 : 0;
        if (end - all.first(year) > 1) {
          contested.add(all.row(i), home ? 1 : 0, labelled.people[year]);
          contested_places.push_back(rows.cities.size());
        }
        rows.values.insert(rows.values.end(), all.row(i).begin(), all.row(i).end());
        rows.cities.push_back(all.cities[i]);
      }
      rows.ends.push_back(rows.cities.size());
    }
  }
};

/// Fits the weights of the score and of `votes`, if any, so that the confidence is a probability.
void calibrate(ResidenceModel& model, const CandidateRows& rows, std::span<const City> homes,
               std::span<const ClassShares> votes) {
  Choices choices;
  for (std::size_t year = 0; year < rows.ends.size(); ++year) {
    if (rows.ends[year] - rows.first(year) == 1) continue;
    for (std::size_t i = rows.first(year); i < rows.ends[year]; ++i) {
      choices.features.add_row(std::array<double, 2>{std::min(rows.at(i, Feature::score_lead), 0.0F),
                                                     votes.empty() ? 0 : log_odds_of(votes[i])});
      choices.chosen.push_back(rows.cities[i] == homes[year] ? 1 : 0);
    }
    choices.ends.push_back(choices.chosen.size());
  }
  if (choices.ends.empty()) return;
  const std::vector<double> weights = fit_logit(choices, std::array{1.0, 0.0}, kPriorPrecision);
  // Alone, the score may only grow more or less sure: a negative weight would turn its order round.
  model.score_weight = votes.empty() ? std::max(weights[0], 0.05) : weights[0];
  model.forest_weight = weights[1];
}

}  // namespace

void LabelledYears::append(const LabelledYears& other) {
  const auto extend = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  for (const std::size_t end : other.rows.ends) rows.ends.push_back(rows.cities.size() + end);
  extend(rows.values, other.rows.values);
  extend(rows.cities, other.rows.cities);
  extend(homes, other.homes);
  extend(people, other.people);
}

ResidenceTraining train_residence(const LabelledYears& labelled, const TrainingSettings& settings) {
  ResidenceTraining training;
  const std::size_t years = labelled.homes.size();
  if (years == 0) return training;
  ResidenceModel& model = training.model;
  model.doubt = doubt_of(labelled);
  const Running running(labelled, model.doubt);
  const CandidateRows& rows = running.rows;
  // As if a hundred more years had been seen, all in the running, so that one stray label lowers it little.
  model.in_running = (static_cast<double>(running.homes) + 99.9) / (static_cast<double>(years) + 100);

  std::vector<ClassShares> votes;
  if (running.contested.size() > 0) {
    model.forest = train_forest(running.contested, settings);
    training.importance = model.forest.importance;
    const std::vector<ClassShares> unseen = vote_out_of_bag(model.forest, running.contested);
    votes.resize(rows.cities.size());
    for (std::size_t i = 0; i < unseen.size(); ++i) votes[running.contested_places[i]] = unseen[i];
    calibrate(model, rows, labelled.homes, votes);
  }
  for (std::size_t year = 0; year < years; ++year) {
    const bool by_score = rows.cities[rows.first(year)] == labelled.homes[year];
    const bool by_forest = model.choose(rows, year, votes).city == labelled.homes[year];
    training.contest.add(labelled.people[year], by_score, by_forest);
    training.by_trips[trip_group_of(rows, year)].add(labelled.people[year], by_score, by_forest);
  }
  if (!training.contest.learnt_wins(settings.standard_errors)) {
    model.forest = {};
    votes.clear();
    calibrate(model, rows, labelled.homes, votes);
  }

  std::vector<City> chosen;
  for (std::size_t year = 0; year < years; ++year) {
    const Residence home = model.choose(rows, year, votes);
    chosen.push_back(home.city);
    ConfidenceBand& band = training.bands[std::ranges::upper_bound(kConfidenceBands, home.confidence) -
                                          kConfidenceBands.begin() - 1];
    ++band.years;
    band.right += home.city == labelled.homes[year] ? 1 : 0;
    band.confidence += home.confidence;
  }
  training.flow = restate_as_rules(labelled.rows, chosen);
  return training;
}

}  // namespace fareflow::rail
