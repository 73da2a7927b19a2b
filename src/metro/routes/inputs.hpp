#pragma once

#include <span>
#include <vector>

#include "learn/logit.hpp"
#include "metro/routes/route_sets.hpp"

namespace fareflow::metro {

// What each model of route choice sees of the routes. `memberships` is RouteContext's.

/// A row per route.
Matrix logit_inputs(const RouteSets& sets, const Matrix& memberships);
/// The weights of the plain logit, whose utility falls by `per_minute` with each minute of cost.
std::vector<double> textbook_weights(std::size_t station_types, double per_minute);
std::vector<double> logit_utilities(const Matrix& inputs, std::span<const double> weights);

/// For each pair, the places of its routes from the highest utility to the lowest.
std::vector<std::size_t> rank_routes(const RouteSets& sets, std::span<const double> utilities);

/// A row per route: how it stands among the pair's others, by cost and by the logit's utilities.
Matrix tree_inputs(const RouteSets& sets, const Matrix& memberships, std::span<const double> utilities);

/// Routes that an SVR sees, and shares that it gives.
inline constexpr std::size_t kSvrRoutes = 5;
/// A row per pair: its fewest changes and mean time, then its best routes in the order of `ranking`, each as
/// its difference from the first. Virtual routes of very high cost fill the empty places.
Matrix svr_inputs(const RouteSets& sets, std::span<const std::size_t> ranking);

/// How far a pair belongs to an (origin type, destination type), which are counted by origin type first.
inline double type_pair_weight(const Matrix& memberships, const Pair& pair, std::size_t type_pair) {
  return memberships(index(pair.origin), type_pair / memberships.columns()) *
         memberships(index(pair.destination), type_pair % memberships.columns());
}

/// `shares` is by route, and each pair counts as `riders` choices.
Choices to_choices(const RouteSets& sets, Matrix inputs, std::span<const double> shares, double riders);

}  // namespace fareflow::metro
