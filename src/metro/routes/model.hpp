#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "learn/boosted_trees.hpp"
#include "learn/svr.hpp"
#include "metro/routes/route_sets.hpp"

namespace fareflow::metro {

/// From the simplest to the most flexible.
enum class RouteMethod : std::uint8_t { shortest_path, textbook_logit, logit, svr, ensemble, boosted_trees };
inline constexpr std::array<std::string_view, 6> kRouteMethodNames{
    "shortest_path", "textbook_logit", "logit", "svr", "ensemble", "boosted_trees"};

/// Which of a pair's candidates are reported.
struct ShareLimits {
  int max_routes = 5;
  double min_share = 0.01;
};

/// Sets one pair's smallest shares to 0, and scales the others to a sum of 1.
void keep_plausible(std::span<double> shares, const ShareLimits& limits);

/// It holds no code of a station or line, so it serves on a changed network.
struct RouteModel {
  RouteMethod method = RouteMethod::textbook_logit;
  std::vector<double> textbook;  ///< weights of logit_inputs
  std::vector<double> logit;     ///< also ranks the routes for the SVRs, and starts the trees
  Svr svr;
  SvrSettings svr_settings;
  std::vector<Svr> ensemble;        ///< by origin type, then destination type
  std::vector<BoostedTrees> trees;  ///< in passes, each of which sees the routes ranked by the one before

  /// The last three methods need examples to be trained on.
  bool has(RouteMethod by) const { return by <= RouteMethod::logit || !trees.empty(); }
  /// A share for each route. `memberships` is RouteContext's.
  std::vector<double> predict(const RouteSets& sets, const Matrix& memberships, RouteMethod by) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & method & textbook & logit & svr & svr_settings & ensemble & trees;
  }
};

/// Turns each pair's utilities into shares.
void to_shares(const RouteSets& sets, std::span<double> utilities);
/// A share for each route, from an SVR's row of outputs for each pair.
std::vector<double> svr_shares(const RouteSets& sets, std::span<const std::size_t> ranking,
                               const Matrix& outputs);

struct ShareError {
  std::int64_t pairs = 0;
  double absolute = kNoNumber;
  double squared = kNoNumber;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & pairs & absolute & squared;
  }
};

/// A pair's errors are summed over all its routes and divided by the number that were seen in use. The mean
/// is over the pairs with two or more in use, or over all if there are none such.
ShareError share_error(const RouteExamples& observed, std::vector<double> predicted,
                       const ShareLimits& limits);

}  // namespace fareflow::metro
