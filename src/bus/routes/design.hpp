#pragma once

#include <span>
#include <vector>

#include "bus/routes/demand.hpp"
#include "core/share_out.hpp"

namespace fareflow::bus {

using ShareDrafts = ShareOut<std::vector<Draft>>;

/// Routes, each with the gain that it adds to those before it.
struct Proposal {
  std::vector<Draft> routes;

  /// The riders that they can expect.
  double riders() const;
};

struct Design {
  static constexpr std::array kLambdas{0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9};

  Proposal top_pairs;           ///< routes of two stops
  std::vector<Proposal> trees;  ///< by lambda: the typical routes of the fuzzy tree's largest clusters
  Proposal cover;               ///< those and more candidates, picked by the riders that each adds

  const Proposal& best_tree() const;
};

Design design_routes(std::span<const CommuteFlow> flows, std::span<const Point> sites,
                     const RouteSettings& settings, const ShareDrafts& share_out);

}  // namespace fareflow::bus
