#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/geography.hpp"
#include "store/results.hpp"

// Where on the earth a table's rows lie.
namespace fareflow::output {

inline constexpr const char* kRouteShapes = "bus_route_shapes";
inline constexpr const char* kRouteSummary = "bus_route_summary";

/// One position for a point, and more for a line.
using Shape = std::vector<Position>;

/// The custom buses' ways, by route and service.
using RouteShapes = std::map<std::pair<std::string, std::string>, Shape>;
RouteShapes read_route_shapes(const store::Results& results);

/// Appends a row's positions, of which some may be unknown.
using Locate = std::function<void(const store::Batch&, std::size_t row, Shape&)>;

/// By the row's own coordinates, else by those of the stations or cities that it names. Throws an InputError
/// if the table has neither.
Locate locator_for(const store::Results& results, const store::TableSchema& table);

}  // namespace fareflow::output
