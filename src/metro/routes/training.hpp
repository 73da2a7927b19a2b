#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/share_out.hpp"
#include "metro/routes/model.hpp"

namespace fareflow::metro {

struct RouteTrainingSettings {
  std::optional<RouteMethod> method;  ///< if empty, the one with the least held-out error
  double held_out_share = 0.2;
  int min_pairs = 50;           ///< with fewer, held-out errors are too noisy to prefer anything to the logit
  double riders_per_pair = 30;  ///< what a pair's shares are worth against the priors
  double logit_precision = 4;   ///< of the prior around the starting weights
  bool refit_logit = true;      ///< else the starting weights stay
  int min_svr_pairs = 800;      ///< a type pair with fewer borrows the pairs that are most like its own
  int max_svr_pairs = 2000;
  int max_tree_pairs = 20'000;
  std::vector<double> svr_costs{0.25, 1};
  std::vector<double> svr_gammas{0.01, 0.03, 0.1};
  double svr_epsilon = 0.02;
  int tree_passes = 4;
  BoostingSettings boosting;  ///< of each pass
  ShareLimits limits;
  std::uint64_t seed = 0;
};

/// What one task of the training gives. It fills one of the members.
struct Learner {
  Svr svr;
  std::vector<BoostedTrees> trees;
  double error = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & svr & trees & error;
  }
};

struct TrainedRoutes {
  RouteModel model;
  std::array<ShareError, kRouteMethodNames.size()> errors;  ///< on held-out pairs, by method
};

/// Trains every method on most of the pairs, scores it on the rest, and trains the chosen one again on all.
/// `start` gives the textbook's weights, and in `logit` those from which the logit starts.
TrainedRoutes train_route_models(const RouteExamples& examples, const Matrix& memberships,
                                 const RouteModel& start, const RouteTrainingSettings& settings,
                                 const ShareOut<Learner>& share_out);

}  // namespace fareflow::metro
