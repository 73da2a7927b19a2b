#pragma once

#include <cstdint>
#include <string>

#include "output/draft.hpp"
#include "output/selection.hpp"

namespace fareflow::output {

/// A feature for each row, with the chosen columns as its properties: a point for a place, a line for a pair
/// or a route. Returns the number of those whose positions are unknown, and which have no geometry.
std::int64_t write_geojson(const store::Results& results, const std::string& table, Choice choice,
                           const Write& write);

}  // namespace fareflow::output
