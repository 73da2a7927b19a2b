#include "metro/trips/training.hpp"

#include <algorithm>
#include <deque>

#include "learn/logit.hpp"

namespace fareflow::metro {
namespace {

/// The other rides have to teach the crowd's habits.
constexpr double kMostHidden = 0.15;
/// Of the prior on each weight: it is expected within about 1 of the untrained model's.
constexpr double kPriorPrecision = 1;
/// A duration gives most blank stations away, so lost taps teach more: of so many lessons in turn, only the
/// first four have each kind of damage.
constexpr std::size_t kLessonCycle = 16;

End end_of(Damage damage) {
  return damage == Damage::lost_entry || damage == Damage::blank_entry ? kEntry : kExit;
}

/// Damages a ride for as long as it lives.
class Hiding {
 public:
  Hiding(Ride& ride, Damage damage) : ride_(ride), sound_(ride), end_(end_of(damage)) {
    ride.station[end_] = Station::none;
    if (damage == Damage::lost_entry || damage == Damage::lost_exit) {
      ride.time[end_] = ride.time[opposite(end_)];
      ride.timed = false;
    }
  }
  Hiding(const Hiding&) = delete;
  Hiding& operator=(const Hiding&) = delete;
  ~Hiding() { ride_ = sound_; }

  Station truth() const { return sound_.station[end_]; }

 private:
  Ride& ride_;
  Ride sound_;
  End end_;
};

std::array<double, kClueCount> widened(const Clues& clues) {
  std::array<double, kClueCount> wide{};
  std::ranges::copy(clues, wide.begin());
  return wide;
}

void add_choice(const Alternatives& alternatives, Station truth, Choices& choices) {
  const auto stations = alternatives.stations();
  const std::size_t chosen = std::ranges::find(stations, truth) - stations.begin();
  for (std::size_t i = 0; i < alternatives.clues().size(); ++i) {
    choices.features.add_row(widened(alternatives.clues()[i]));
    choices.chosen.push_back(i == chosen ? 1 : 0);
  }
  choices.ends.push_back(choices.chosen.size());
}

}  // namespace

HiddenFields::HiddenFields(RideSample& sample, const TrainingSettings& training, const RepairSettings& repair)
    : sample_(sample), training_(training), repair_(repair) {
  const auto sound = static_cast<double>(std::ranges::count_if(sample.rides, &Ride::has_stations));
  const double rate = std::min(kMostHidden, training.hidden_rides / std::max(sound, 1.0));
  Random random(repair.seed, "hide", 0);
  std::size_t first = 0;
  for (const std::size_t end : sample.ends) {
    const auto history = std::span(sample.rides).subspan(first, end - first);
    // A card either teaches or tests.
    std::vector<Case>& cases = random.below(3) == 0 ? tests_ : lessons_;
    for (std::size_t position = 0; position < history.size(); ++position) {
      if (!history[position].has_stations() || !random.chance(rate)) continue;
      const bool lost_only = &cases == &lessons_ && cases.size() % kLessonCycle >= kDamageNames.size();
      cases.push_back(
          {history, position, static_cast<Damage>(cases.size() % (lost_only ? 2 : kDamageNames.size()))});
    }
    first = end;
  }
}

Crowd HiddenFields::learn_crowd() {
  // Were a hidden ride part of the crowd, its rare pair and exact duration would give it away.
  std::deque<Hiding> hidings;
  for (const auto* cases : {&lessons_, &tests_}) {
    for (const Case& hidden : *cases) hidings.emplace_back(hidden.history[hidden.position], hidden.damage);
  }
  return {sample_, static_cast<std::size_t>(training_.max_stations)};
}

Clues HiddenFields::learn_weights(const Crowd& crowd, std::size_t situation) {
  Choices choices;
  Alternatives alternatives;
  for (const Case& lesson : lessons_) {
    const Hiding hiding(lesson.history[lesson.position], lesson.damage);
    const Gap gap(lesson.history, lesson.position, end_of(lesson.damage), repair_.history_rides);
    if (situation_of(gap) != situation) continue;
    alternatives.gather(gap, crowd);
    add_choice(alternatives, hiding.truth(), choices);
  }
  Clues weights = FillModel().weights[situation];
  std::ranges::copy(fit_logit(choices, widened(weights), kPriorPrecision), weights.begin());
  return weights;
}

std::vector<FillScore> HiddenFields::score(const FillModel& model, FillMethod method, bool slice) {
  std::vector<FillScore> scores(kDamageNames.size(), {.method = method});
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i].damage = static_cast<Damage>(i);
  RepairSettings settings = repair_;
  settings.method = method;
  Repairer repairer(model, settings, {}, slice);
  for (const Case& test : tests_) {
    const Hiding hiding(test.history[test.position], test.damage);
    const Guess guess = repairer.guess(test.history, test.position, end_of(test.damage));
    FillScore& score = scores[index(test.damage)];
    ++score.hidden;
    score.filled += guess.station != Station::none;
    score.right += guess.station == hiding.truth();
    score.confidence_sum += guess.confidence;
  }
  return scores;
}

}  // namespace fareflow::metro
