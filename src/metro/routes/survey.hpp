#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metro/routes/route_sets.hpp"

namespace fareflow::metro {

/// A row of the `observed_routes` input.
struct ObservedRoute {
  Station origin = Station::none;
  Station destination = Station::none;
  std::vector<Station> via;  ///< in order, with or without the ends
  double share = 0;          ///< on any scale
};

struct Survey {
  RouteExamples examples;              ///< in order of origin and destination
  std::vector<std::size_t> unmatched;  ///< the rows that fit no candidate route
};

/// Gives each row's share to the cheapest route that passes its `via`. A pair is left out if less than
/// `min_matched_share` of its riders find a route.
Survey match_survey(std::span<const ObservedRoute> rows, const RouteContext& context,
                    double min_matched_share);

}  // namespace fareflow::metro
