#include "metro/routes/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

/// Inputs are in units of about the difference that sways a rider, so that one prior and one kernel suit all.
constexpr double kMinutes = 5, kKilometres = 5, kSections = 5;
/// Trip length enters as the logarithm of the cheapest cost over this.
constexpr double kUsualMinutes = 40;
/// The logit's inputs that do not depend on the number of station types.
constexpr std::size_t kPlainInputs = 19;

void append(std::vector<double>& row, std::initializer_list<double> values) { row.insert(row.end(), values); }

}  // namespace

Matrix logit_inputs(const RouteSets& sets, const Matrix& memberships) {
  Matrix inputs(sets.facts.size(), kPlainInputs + 4 * memberships.columns());
  std::vector<double> row;
  for (const Pair& pair : sets.pairs) {
    const RouteFacts& best = sets.facts[pair.first];
    const double length = std::log(best.cost_minutes / kUsualMinutes);
    for (std::size_t rank = 0; rank < pair.size; ++rank) {
      const RouteFacts& route = sets.facts[pair.first + rank];
      const double extra = (route.cost_minutes - best.cost_minutes) / kMinutes;
      const double changes = route.changes - best.changes;
      const double walk = (route.walk_minutes - best.walk_minutes) / kMinutes;
      const double crowding =
          route.crowded_minutes - route.run_minutes - best.crowded_minutes + best.run_minutes;
      row.clear();
      append(row, {extra, changes, walk, (route.wait_minutes - best.wait_minutes) / kMinutes,
                   (route.kilometres - best.kilometres) / kKilometres,
                   (route.sections - best.sections) / kSections, crowding / kMinutes, route.log_path_size});
      // The paper's observation: a minute or a change counts for more on a short trip.
      append(row, {extra * length, changes * length, walk * length, extra * length * length});
      // Riders do not think of routes that are far down the list.
      for (const double minutes : {3, 6, 9, 12}) row.push_back(std::max(0.0, extra - minutes / kMinutes));
      for (const double place : {2, 4, 6}) row.push_back(std::max(0.0, rank - place));
      for (const Station end : {pair.origin, pair.destination}) {
        for (const double membership : memberships.row(index(end))) {
          append(row, {extra * membership, changes * membership});
        }
      }
      std::ranges::copy(row, inputs.row(pair.first + rank).begin());
    }
  }
  return inputs;
}

std::vector<double> textbook_weights(std::size_t station_types, double per_minute) {
  std::vector<double> weights(kPlainInputs + 4 * station_types);
  weights.front() = -per_minute * kMinutes;
  return weights;
}

std::vector<double> logit_utilities(const Matrix& inputs, std::span<const double> weights) {
  std::vector<double> utilities(inputs.rows());
  for (std::size_t i = 0; i < inputs.rows(); ++i) {
    utilities[i] = dot(weights, inputs.row(i));
  }
  return utilities;
}

std::vector<std::size_t> rank_routes(const RouteSets& sets, std::span<const double> utilities) {
  std::vector<std::size_t> ranking = first_numbers(utilities.size());
  for (const Pair& pair : sets.pairs) {
    std::ranges::sort(pair.of(ranking), {},
                      [&](std::size_t route) { return std::pair(-utilities[route], route); });
  }
  return ranking;
}

Matrix tree_inputs(const RouteSets& sets, const Matrix& memberships, std::span<const double> utilities) {
  const std::vector<std::size_t> ranking = rank_routes(sets, utilities);
  Matrix inputs;
  std::vector<double> row;
  for (const Pair& pair : sets.pairs) {
    const auto ranked = pair.of(ranking);
    const RouteFacts &cheapest = sets.facts[pair.first], &best = sets.facts[ranked.front()];
    for (std::size_t place = pair.first; place < pair.first + pair.size; ++place) {
      const RouteFacts& route = sets.facts[place];
      const std::size_t rank = std::ranges::find(ranked, place) - ranked.begin();
      const auto lead_over = [&](std::size_t other) {
        constexpr double kUnrivalled = 10;
        return other < pair.size ? utilities[place] - utilities[ranked[other]] : kUnrivalled;
      };
      row.clear();
      append(row, {1.0 * pair.size, cheapest.cost_minutes, cheapest.changes, 1.0 * rank,
                   1.0 * (place - pair.first), lead_over(rank == 0 ? 1 : 0),
                   lead_over(rank < kSvrRoutes ? kSvrRoutes : kSvrRoutes - 1),
                   route.cost_minutes - cheapest.cost_minutes, route.cost_minutes / cheapest.cost_minutes,
                   route.changes - best.changes, route.run_minutes - best.run_minutes,
                   route.walk_minutes - best.walk_minutes, route.wait_minutes - best.wait_minutes,
                   route.kilometres - best.kilometres, route.sections - best.sections,
                   route.crowded_minutes - best.crowded_minutes, route.log_path_size});
      for (std::size_t type = 0; type < memberships.columns(); ++type) {
        row.push_back(memberships(index(pair.origin), type) + memberships(index(pair.destination), type));
      }
      inputs.add_row(row);
    }
  }
  return inputs;
}

Matrix svr_inputs(const RouteSets& sets, std::span<const std::size_t> ranking) {
  constexpr double kVirtualExtra = 20 / kMinutes;
  Matrix inputs;
  std::vector<double> row;
  for (const Pair& pair : sets.pairs) {
    const auto ranked = pair.of(ranking).first(std::min(pair.size, kSvrRoutes));
    const RouteFacts& best = sets.facts[ranked.front()];
    double fewest_changes = best.changes, mean_minutes = 0;
    for (const std::size_t place : ranked) {
      fewest_changes = std::min(fewest_changes, sets.facts[place].changes);
      mean_minutes += sets.facts[place].minutes() / ranked.size();
    }
    row.assign({fewest_changes / 2, 2 * std::log(mean_minutes / kUsualMinutes)});
    for (const std::size_t place : ranked.subspan(1)) {
      const RouteFacts& route = sets.facts[place];
      append(row, {(route.cost_minutes - best.cost_minutes) / kMinutes, route.changes - best.changes,
                   (route.run_minutes - best.run_minutes) / kMinutes / 2,
                   (route.walk_minutes - best.walk_minutes) / kMinutes,
                   (route.kilometres - best.kilometres) / kKilometres / 2,
                   (route.crowded_minutes - best.crowded_minutes) / kMinutes / 8});
    }
    for (std::size_t place = ranked.size(); place < kSvrRoutes; ++place) {
      append(row, {kVirtualExtra, 1, 1, 1, 1, 0});
    }
    inputs.add_row(row);
  }
  return inputs;
}

Choices to_choices(const RouteSets& sets, Matrix inputs, std::span<const double> shares, double riders) {
  Choices choices{std::move(inputs)};
  for (const double share : shares) choices.chosen.push_back(share * riders);
  for (const Pair& pair : sets.pairs) choices.ends.push_back(pair.first + pair.size);
  return choices;
}

}  // namespace fareflow::metro
