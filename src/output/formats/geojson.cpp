#include "output/formats/geojson.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "core/hash.hpp"
#include "output/cells.hpp"
#include "output/formats/shapes.hpp"

namespace fareflow::output {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kFeaturePieceBytes = 1 << 18;
constexpr std::size_t kSpeltPositions = 1 << 13;

class FeatureWriter {
 public:
  FeatureWriter(const store::Results& results, const Write& write) : results_(results), write_(write) {}

  void add_table(const std::string& name, Choice choice) {
    std::vector<std::string> chosen = std::exchange(choice.columns, {});
    Selection table(results_, name, choice);
    const store::TableSchema& schema = table.schema();
    // A way is one feature, however many rows its points take.
    const bool by_way = name == kRouteShapes;
    if (by_way) chosen = {"route", "service"};
    const std::vector<std::size_t> properties = columns_of(schema, chosen);
    const Locate locate = locator_for(results_, schema);

    names_.assign(schema.columns.size(), {});
    keys_.resize(schema.columns.size());
    for (const std::size_t column : properties) {
      keys_[column] =
          fmt::format(R"({}"{}":)", column == properties[0] ? "" : ",", schema.columns[column].name);
      for (const std::string& each : schema.columns[column].names)
        append_json_string(names_[column].emplace_back(keys_[column]), each);
    }

    std::string members, last_members;
    Shape shape;
    table.for_each_batch([&](const store::Batch& batch) {
      for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
        members.swap(last_members);
        members.clear();
        for (const std::size_t column : properties) append_property(members, batch, row, column);
        if (by_way && members == last_members) continue;
        shape.clear();
        locate(batch, row, shape);
        add_feature(shape, members);
      }
    });
  }

  std::int64_t close() {
    write_(json_ + "\n]}\n");
    return unplaced_;
  }

 private:
  void append_property(std::string& json, const store::Batch& batch, std::size_t row, std::size_t column) {
    const store::ColumnSchema& about = batch.schema->columns[column];
    const Value value = batch.value(row, column);
    if (about.type == store::Type::name && value >= 0) {
      json += names_[column][value];
      return;
    }
    json += keys_[column];
    if (is_text(about.type) || about.type == store::Type::flags) {
      cell_.clear();
      append_cell(cell_, batch, row, column);
      if (!cell_.empty()) return append_json_string(json, cell_);
    } else if (is_number(about.type) ? std::isfinite(number_in(batch, row, column)) : value != kMissing) {
      char quoted[kValueBytes + 2] = {'"'};
      char* const end = write_value(quoted + 1, about.type, value);
      *end = '"';
      json += is_number(about.type) ? std::string_view(quoted + 1, end) : std::string_view(quoted, end + 1);
      return;
    }
    json += "null";
  }

  void add_feature(const Shape& shape, std::string_view members) {
    json_.append(std::exchange(separator_, ",\n")) += R"({"type":"Feature","geometry":)";
    if (shape.empty() || !std::ranges::all_of(shape, &Position::known)) {
      json_ += "null";
      ++unplaced_;
    } else {
      json_ += shape.size() == 1 ? R"({"type":"Point","coordinates":)"sv
                                 : R"({"type":"LineString","coordinates":[)"sv;
      for (const Position& point : shape) append_position(point);
      json_.pop_back();
      if (shape.size() > 1) json_ += ']';
      json_ += '}';
    }
    json_.append(R"(,"properties":{)").append(members) += "}}";
    if (json_.size() < kFeaturePieceBytes) return;
    write_(json_);
    json_.clear();
  }

  /// To about a centimetre, and with a comma after it. Most tables name the same few places again and again.
  void append_position(Position point) {
    Spelt& known = positions_[combine(from_number(point.lat), from_number(point.lon)) % kSpeltPositions];
    if (known.point.lat != point.lat || known.point.lon != point.lon) {
      const auto rounded = [](double degrees) { return std::round(degrees * 1e7) / 1e7; };
      known.point = point;
      known.json.clear();
      fmt::format_to(std::back_inserter(known.json), "[{},{}],", rounded(point.lon), rounded(point.lat));
    }
    json_ += known.json;
  }

  struct Spelt {
    Position point;
    std::string json;
  };

  const store::Results& results_;
  const Write& write_;
  std::string json_ = R"({"type":"FeatureCollection","features":[)";
  std::string_view separator_ = "\n";
  std::vector<std::string> keys_;                ///< by column, as JSON
  std::vector<std::vector<std::string>> names_;  ///< likewise, each after the key
  std::vector<Spelt> positions_ = std::vector<Spelt>(kSpeltPositions);
  std::string cell_;
  std::int64_t unplaced_ = 0;
};

/// Conditions that keep the routes with a stop among the chosen rows.
std::vector<std::string> routes_chosen(const store::Results& results, const RowChoice& rows) {
  std::set<std::string> conditions;
  Selection(results, "bus_routes", {{"route"}, rows}).for_each_batch([&](const store::Batch& batch) {
    for (std::size_t row = 0; row < batch.rows(); ++row)
      conditions.insert("route=" + cell_text(batch, row, 0));
  });
  return {conditions.begin(), conditions.end()};
}

}  // namespace

std::int64_t write_geojson(const store::Results& results, const std::string& table, Choice choice,
                           const Write& write) {
  FeatureWriter writer(results, write);
  if (table == "bus_routes") {  // its rows are stops, and a map of routes needs their ways too
    const std::vector<std::string> routes = routes_chosen(results, choice.rows);
    if (!routes.empty()) writer.add_table(kRouteSummary, {.rows = {.where = routes}});
  }
  writer.add_table(table, std::move(choice));
  return writer.close();
}

}  // namespace fareflow::output
