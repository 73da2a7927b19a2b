#include "rail/ring_fit.hpp"

#include <map>
#include <vector>

#include "core/hash.hpp"
#include "rail/folds.hpp"

namespace fareflow::rail {
namespace {

/// The search works on logarithms, in whole steps.
constexpr int kStepsPerDoubling = 8;
constexpr int kFarthestMove = 5 * kStepsPerDoubling;
/// A link this many steps on the right side of the threshold is no longer partly an error. That centres the
/// threshold between the examples, where a count of errors would leave it next to one.
constexpr double kSoftSteps = 2;
/// Doubling a weight must save this many errors.
constexpr double kErrorsPerDoubling = 1.5;

/// Links that are alike to the search.
struct Cell {
  Terms terms;
  int step;  ///< of the starting distance, over the threshold
  bool cut;
  std::array<int, kFolds> links{};
};

/// The steps by which each weight, and last all distances, move.
using Moves = std::array<int, kTerms + 1>;

bool cuts(const RingDistance& distance, const LabelledLink& link) {
  return link.pause_days * distance.weight_of(link.terms) >= distance.threshold_days;
}

std::vector<Cell> count_cells(std::span<const LabelledLink> links, const RingDistance& start) {
  std::map<std::tuple<Terms, int, bool>, std::array<int, kFolds>> counts;
  for (const LabelledLink& link : links) {
    const double ratio =
        std::max(link.pause_days * start.weight_of(link.terms) / start.threshold_days, 1e-4F);
    ++counts[{link.terms, static_cast<int>(std::floor(std::log2(ratio) * kStepsPerDoubling)), link.cut}]
            [fold_of(link)];
  }
  std::vector<Cell> cells;
  cells.reserve(counts.size());
  for (const auto& [key, count] : counts) cells.push_back({get<0>(key), get<1>(key), get<2>(key), count});
  return cells;
}

/// Coordinate descent on all folds but `left_out`.
RingDistance search(std::span<const Cell> cells, const RingDistance& start, int left_out) {
  Moves moves{};
  // A direction moves one weight, or the threshold alone, or the threshold while holding one term's links
  // still.
  const auto improve = [&](std::size_t term, bool with_all) {
    std::array<double, 2 * kFarthestMove + 1> errors{};
    for (const Cell& cell : cells) {
      const unsigned terms = cell.terms | 1U << kTerms;
      if (((terms >> term & 1) != 0) == with_all) continue;
      int step = cell.step, links = 0;
      for (std::size_t other = 0; other <= kTerms; ++other)
        step += (terms >> other & 1) != 0 ? moves[other] : 0;
      for (int fold = 0; fold < kFolds; ++fold) links += fold == left_out ? 0 : cell.links[fold];
      for (int move = -kFarthestMove; move <= kFarthestMove; ++move) {
        const double wrong_by = (cell.cut ? -1 : 1) * (step + move + 0.5);
        errors[move + kFarthestMove] += links * std::clamp(0.5 + wrong_by / (2 * kSoftSteps), 0.0, 1.0);
      }
    }
    const auto moved = [&](int move) {
      Moves next = moves;
      next[term] += with_all ? -move : move;
      next[kTerms] += with_all ? move : 0;
      return next;
    };
    const auto cost = [&](int move) {
      int steps = 0;
      for (const int part : moved(move)) steps += std::abs(part);
      return errors[move + kFarthestMove] + kErrorsPerDoubling * steps / kStepsPerDoubling;
    };
    int best = 0;
    for (int move = -kFarthestMove; move <= kFarthestMove; ++move)
      best = cost(move) < cost(best) - 1e-6 ? move : best;
    moves = moved(best);
    return best != 0;
  };
  for (bool better = true; better;) {
    better = false;
    for (std::size_t term = 0; term <= kTerms; ++term) better |= improve(term, false);
    for (std::size_t term = 0; term < kTerms; ++term) better |= improve(term, true);
  }

  const auto factor = [&](std::size_t term) {
    return std::exp2(static_cast<float>(moves[term]) / kStepsPerDoubling);
  };
  RingDistance fitted = start;
  for (std::size_t term = 0; term < kTerms; ++term) fitted.weights[term] *= factor(term);
  fitted.threshold_days /= factor(kTerms);
  return fitted;
}

}  // namespace

RingFit fit_ring_distance(std::span<const LabelledLink> links, const RingDistance& start,
                          double standard_errors) {
  const std::vector<Cell> cells = count_cells(links, start);
  std::array<RingDistance, kFolds> without;
  for (int fold = 0; fold < kFolds; ++fold) without[fold] = search(cells, start, fold);
  RingFit fit = {start};
  for (const LabelledLink& link : links) {
    fit.contest.add(link.person, cuts(start, link) == link.cut,
                    cuts(without[fold_of(link)], link) == link.cut);
  }
  fit.fitted = fit.contest.learnt_wins(standard_errors);
  if (fit.fitted) fit.distance = search(cells, start, -1);
  return fit;
}

}  // namespace fareflow::rail
