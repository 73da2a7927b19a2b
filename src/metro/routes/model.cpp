#include "metro/routes/model.hpp"

#include <algorithm>
#include <cmath>

#include "learn/statistics.hpp"
#include "metro/routes/inputs.hpp"

namespace fareflow::metro {
namespace {

/// Every learner's outputs, weighted by the product of the two stations' memberships.
Matrix ensemble_outputs(std::span<const Svr> ensemble, const RouteSets& sets, const Matrix& memberships,
                        const Matrix& inputs) {
  Matrix sum(sets.pairs.size(), kSvrRoutes);
  for (std::size_t learner = 0; learner < ensemble.size(); ++learner) {
    const Matrix outputs = ensemble[learner].predict(inputs);
    for (std::size_t i = 0; i < sets.pairs.size(); ++i) {
      const double weight = type_pair_weight(memberships, sets.pairs[i], learner);
      for (std::size_t k = 0; k < kSvrRoutes; ++k) sum(i, k) += weight * outputs(i, k);
    }
  }
  return sum;
}

}  // namespace

void keep_plausible(std::span<double> shares, const ShareLimits& limits) {
  // The largest share stays whatever the limits; of equal ones the cheaper route does.
  for (auto left = std::ranges::count_if(shares, [](double share) { return share > 0; }); left > 1; --left) {
    double* least = nullptr;
    for (double& share : shares) {
      if (share > 0 && (least == nullptr || share <= *least)) least = &share;
    }
    if (left <= limits.max_routes && *least >= limits.min_share) break;
    *least = 0;
  }
  scale_to_one(shares);
}

void to_shares(const RouteSets& sets, std::span<double> utilities) {
  for (const Pair& pair : sets.pairs) softmax(pair.of(utilities));
}

std::vector<double> svr_shares(const RouteSets& sets, std::span<const std::size_t> ranking,
                               const Matrix& outputs) {
  std::vector<double> shares(sets.facts.size());
  for (std::size_t i = 0; i < sets.pairs.size(); ++i) {
    const Pair& pair = sets.pairs[i];
    double sum = 0;
    for (std::size_t k = 0; k < std::min(pair.size, kSvrRoutes); ++k) {
      sum += shares[ranking[pair.first + k]] = std::clamp(outputs(i, k), 0.0, 1.0);
    }
    if (sum == 0) sum = shares[ranking[pair.first]] = 1;
    for (double& share : pair.of(shares)) share /= sum;
  }
  return shares;
}

std::vector<double> RouteModel::predict(const RouteSets& sets, const Matrix& memberships,
                                        RouteMethod by) const {
  if (by == RouteMethod::shortest_path) {
    std::vector<double> shares(sets.facts.size());
    for (const Pair& pair : sets.pairs) shares[pair.first] = 1;
    return shares;
  }
  std::vector<double> utilities =
      logit_utilities(logit_inputs(sets, memberships), by == RouteMethod::textbook_logit ? textbook : logit);
  if (by == RouteMethod::svr || by == RouteMethod::ensemble) {
    const std::vector<std::size_t> ranking = rank_routes(sets, utilities);
    const Matrix inputs = svr_inputs(sets, ranking);
    return svr_shares(
        sets, ranking,
        by == RouteMethod::svr ? svr.predict(inputs) : ensemble_outputs(ensemble, sets, memberships, inputs));
  }
  if (by == RouteMethod::boosted_trees) {
    for (const BoostedTrees& pass : trees) pass.add_to(tree_inputs(sets, memberships, utilities), utilities);
  }
  to_shares(sets, utilities);
  return utilities;
}

ShareError share_error(const RouteExamples& observed, std::vector<double> predicted,
                       const ShareLimits& limits) {
  ShareError with_choice{0, 0, 0}, without{0, 0, 0};
  for (const Pair& pair : observed.sets.pairs) {
    keep_plausible(pair.of(predicted), limits);
    const auto in_use =
        std::ranges::count_if(pair.of(observed.shares), [](double share) { return share > 0; });
    ShareError& sum = in_use > 1 ? with_choice : without;
    ++sum.pairs;
    for (std::size_t route = pair.first; route < pair.first + pair.size; ++route) {
      const double error = predicted[route] - observed.shares[route];
      sum.absolute += std::abs(error) / in_use;
      sum.squared += error * error / in_use;
    }
  }
  const ShareError& sum = with_choice.pairs > 0 ? with_choice : without;
  return sum.pairs > 0 ? ShareError{sum.pairs, sum.absolute / sum.pairs, sum.squared / sum.pairs}
                       : ShareError{};
}

}  // namespace fareflow::metro
