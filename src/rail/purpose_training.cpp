#include <numeric>

#include "core/hash.hpp"
#include "rail/folds.hpp"
#include "rail/purposes.hpp"

namespace fareflow::rail {
namespace {

/// A destination's shares start from the overall ones, as if from this many rings.
constexpr float kPriorRings = 20;

int tickets_of(const LabelledRing& ring) { return static_cast<int>(ring.facts[index(Fact::tickets)]); }

/// From all folds but `left_out`.
void count_destinations(PurposeModel& model, std::span<const LabelledRing> rings, std::size_t cities,
                        int left_out) {
  PurposeModel::Shares prior = model.overall;
  for (float& count : prior) count *= kPriorRings;
  model.by_destination.assign(cities, prior);
  for (const LabelledRing& ring : rings) {
    if (fold_of(ring) != left_out) model.by_destination[index(ring.destination)][index(ring.purpose)] += 1;
  }
  for (PurposeModel::Shares& shares : model.by_destination) {
    const float total = std::accumulate(shares.begin(), shares.end(), 0.0F);
    for (float& share : shares) share /= total;
  }
}

/// A ring's destination is described by other people's labels, or the forest would read its own there.
LabelledRows rows_of(std::span<const LabelledRing> rings, const PurposeModel& model, std::size_t cities) {
  std::array<PurposeModel, kFolds> without;
  for (int fold = 0; fold < kFolds; ++fold) {
    without[fold].overall = model.overall;
    count_destinations(without[fold], rings, cities, fold);
  }
  LabelledRows rows;
  std::vector<float> row;
  for (const LabelledRing& ring : rings) {
    row.clear();
    without[fold_of(ring)].add_features(ring.facts, ring.destination, row);
    rows.add(row, index(ring.purpose), ring.person);
  }
  return rows;
}

template <class Give>
Confusion confusion_of(std::span<const LabelledRing> rings, Give give) {
  Confusion confusion;
  for (std::size_t i = 0; i < rings.size(); ++i)
    confusion.tickets[index(rings[i].purpose)][index(give(i))] += tickets_of(rings[i]);
  return confusion;
}

/// Always giving the likeliest purpose would starve the rare ones in every table of shares, so rare purposes
/// are favoured as far as that gains more macro F1 than it costs accuracy.
Confusion balance(PurposeModel& model, std::span<const LabelledRing> rings,
                  std::span<const ClassShares> votes) {
  const auto try_out = [&](float bonus, float favour) {
    model.rule_bonus = bonus;
    for (std::size_t p = 0; p < kPurposes; ++p) {
      model.weights[p] = model.overall[p] > 0 ? std::pow(model.overall[p], -favour) : 1;
    }
    return confusion_of(rings, [&](std::size_t i) { return model.choose(votes[i], rings[i].by_rule); });
  };
  std::pair<float, float> best;
  double most = -1;
  for (const float bonus : {0.0F, 0.1F, 0.25F}) {
    for (const float favour : {0.0F, 0.25F, 0.5F}) {
      const Confusion confusion = try_out(bonus, favour);
      const double merit = confusion.accuracy() + confusion.macro_f1() / 2;
      if (merit > most) most = merit, best = {bonus, favour};
    }
  }
  return try_out(best.first, best.second);
}

}  // namespace

std::int64_t Confusion::labelled(std::size_t purpose) const {
  return std::reduce(tickets[purpose].begin(), tickets[purpose].end());
}

std::int64_t Confusion::given(std::size_t purpose) const {
  std::int64_t sum = 0;
  for (const auto& row : tickets) sum += row[purpose];
  return sum;
}

double Confusion::f1(std::size_t purpose) const {
  return 2 * static_cast<double>(tickets[purpose][purpose]) /
         static_cast<double>(labelled(purpose) + given(purpose));
}

double Confusion::accuracy() const {
  std::int64_t right = 0, all = 0;
  for (std::size_t p = 0; p < kPurposes; ++p) right += tickets[p][p], all += labelled(p);
  return static_cast<double>(right) / static_cast<double>(all);
}

double Confusion::macro_f1() const {
  double sum = 0, used = 0;
  for (std::size_t p = 0; p < kPurposes; ++p) {
    if (labelled(p) > 0) sum += f1(p), ++used;
  }
  return sum / used;
}

PurposeTraining train_purposes(std::span<const LabelledRing> rings, std::size_t cities,
                               const TrainingSettings& settings) {
  PurposeTraining training;
  if (rings.empty()) return training;
  PurposeModel& model = training.model;
  for (const LabelledRing& ring : rings) model.overall[index(ring.purpose)] += 1;
  for (float& share : model.overall) share /= static_cast<float>(rings.size());
  count_destinations(model, rings, cities, -1);

  const LabelledRows rows = rows_of(rings, model, cities);
  model.forest = train_forest(rows, settings);
  training.importance = model.forest.importance;
  const std::vector<ClassShares> votes = vote_out_of_bag(model.forest, rows);
  training.by_rules = confusion_of(rings, [&](std::size_t i) { return rings[i].by_rule; });
  training.by_model = balance(model, rings, votes);

  Contest contest;
  for (std::size_t i = 0; i < rings.size(); ++i) {
    const LabelledRing& ring = rings[i];
    contest.add(ring.person, ring.by_rule == ring.purpose,
                model.choose(votes[i], ring.by_rule) == ring.purpose, tickets_of(ring));
  }
  if (!contest.learnt_wins(settings.standard_errors)) model = {};
  return training;
}

}  // namespace fareflow::rail
