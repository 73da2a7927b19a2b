#include "output/formats/shapes.hpp"

#include <ranges>

#include "core/error.hpp"
#include "output/cells.hpp"
#include "output/selection.hpp"

namespace fareflow::output {
namespace {

/// The positions of all stations, or of all cities.
class Gazetteer {
 public:
  Gazetteer(const store::Results& results, const store::ColumnSchema& column) {
    const bool cities = column.domain == Domain::city || column.name.ends_with("city");
    if (column.domain == Domain::rail_station)
      throw InputError("results hold no positions of railway stations");
    const std::string kind = cities ? "city" : "station";
    if (results.has(kind + "_positions")) {
      Selection(results, kind + "_positions", {{kind, "lat", "lon"}})
          .for_each_batch([&](const store::Batch& batch) {
            for (std::size_t row = 0; row < batch.rows(); ++row) {
              const Position position{number_in(batch, row, 1), number_in(batch, row, 2)};
              if (position.known()) positions_.emplace(batch.text(row, 0), position);
            }
          });
    }
    if (positions_.empty()) {
      throw InputError("the run knew no " + kind + "'s position: give lat and lon in " +
                       (cities ? "`rail_stations`" : "`stations` or `network`") + ", and run the whole job");
    }
  }

  Position operator[](std::string_view name) const {
    const auto found = positions_.find(name);
    return found == positions_.end() ? Position{} : found->second;
  }

 private:
  std::map<std::string, Position, std::less<>> positions_;
};

/// Null if the table lacks those columns.
Locate by_coordinates(const store::TableSchema& table, std::initializer_list<std::string> prefixes) {
  std::vector<std::pair<std::size_t, std::size_t>> columns;
  for (const std::string& prefix : prefixes) {
    const auto lat = find_column(table, prefix + "lat"), lon = find_column(table, prefix + "lon");
    if (!lat || !lon) return nullptr;
    columns.emplace_back(*lat, *lon);
  }
  return [columns](const store::Batch& batch, std::size_t row, Shape& shape) {
    for (const auto& [lat, lon] : columns)
      shape.push_back({number_in(batch, row, lat), number_in(batch, row, lon)});
  };
}

/// The columns hold names of one kind.
Locate by_names(const store::Results& results, const store::TableSchema& table,
                const std::vector<std::size_t>& columns) {
  const store::ColumnSchema& first = table.columns[columns[0]];
  const Gazetteer places(results, first);
  std::vector<Position> by_code;
  by_code.reserve(first.names.size());
  for (const std::string& name : first.names) by_code.push_back(places[name]);
  return [places, by_code, columns](const store::Batch& batch, std::size_t row, Shape& shape) {
    for (const std::size_t column : columns) {
      const Value code =
          batch.schema->columns[column].type == store::Type::name ? batch.value(row, column) : -1;
      shape.push_back(code >= 0 && code < std::ssize(by_code) ? by_code[code]
                                                              : places[batch.text(row, column)]);
    }
  };
}

}  // namespace

RouteShapes read_route_shapes(const store::Results& results) {
  RouteShapes shapes;
  Selection(results, kRouteShapes, {{"route", "service", "lat", "lon"}})
      .for_each_batch([&](const store::Batch& batch) {
        for (std::size_t row = 0; row < batch.rows(); ++row) {
          shapes[{cell_text(batch, row, 0), cell_text(batch, row, 1)}].push_back(
              {number_in(batch, row, 2), number_in(batch, row, 3)});
        }
      });
  return shapes;
}

Locate locator_for(const store::Results& results, const store::TableSchema& table) {
  if (table.name == kRouteSummary || table.name == kRouteShapes) {
    return [shapes = read_route_shapes(results), route = column_of(table, "route"),
            service = find_column(table, "service")](const store::Batch& batch, std::size_t row,
                                                     Shape& shape) {
      const auto found =
          shapes.find({cell_text(batch, row, route), service ? cell_text(batch, row, *service) : "morning"});
      if (found != shapes.end()) shape = found->second;
    };
  }
  if (Locate point = by_coordinates(table, {""})) return point;
  if (Locate line = by_coordinates(table, {"home_", "work_"})) return line;
  if (Locate line = by_coordinates(table, {"from_", "to_"})) return line;
  if (const auto path = find_column(table, "path")) {
    return [places = Gazetteer(results, table.columns[*path]), path](const store::Batch& batch,
                                                                     std::size_t row, Shape& shape) {
      for (const auto station : batch.text(row, *path) | std::views::split('|'))
        shape.push_back(places[{station.begin(), station.end()}]);
    };
  }
  if (const auto ends = find_ends(table)) return by_names(results, table, {ends->from, ends->to});
  for (const char* name : {"station", "city"}) {
    if (const auto column = find_column(table, name)) return by_names(results, table, {*column});
  }
  throw InputError("table " + table.name + " names no places, so it cannot go on a map");
}

}  // namespace fareflow::output
