#include "input/matrix.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "input/parse_number.hpp"
#include "input/words.hpp"

namespace fareflow::input {
namespace {

enum MatrixColumn { kDestination = kFirstMadeColumn, kTrips };

std::string station_key(std::string_view name) { return fold(without_point_zero(trim(name))); }

std::set<std::string> names_in(std::span<const std::vector<std::string>> below, int column) {
  std::set<std::string> names;
  for (const auto& row : below) {
    if (column < std::ssize(row) && !trim(row[column]).empty() && !begins_a_total(row[column]))
      names.insert(station_key(row[column]));
  }
  return names;
}

/// Whether most of the origins also head a column. So a long table with unknown headers is no matrix.
bool is_square(const Binding& binding, int origin, const std::set<std::string>& origins,
               const std::vector<int>& columns) {
  // The corner is no station, as it would be in a long table's record.
  const std::string corner = station_key(binding.header[origin]);
  if (all_digits(corner)) return false;
  const auto shared = std::ranges::count_if(
      columns, [&](int column) { return origins.contains(station_key(binding.header[column])); });
  return shared > 0 && 2 * shared >= std::ssize(origins);
}

/// Whether the column holds words and no number, as one of remarks does.
bool holds_words(std::span<const std::vector<std::string>> below, int column) {
  int words = 0;
  for (const auto& row : below) {
    const std::string cell = column < std::ssize(row) ? normalise(row[column]) : "";
    if (cell.find_first_of("0123456789") != std::string::npos) return false;
    words += means_missing(cell) || is_spreadsheet_error(cell) ? 0 : 1;
  }
  return words > 0;
}

}  // namespace

void bind_matrix(Binding& binding, std::span<const std::vector<std::string>> below, const InputSchema& schema,
                 const Layout& layout) {
  if (schema.name != "od_counts" || binding.header.empty()) return;
  RoleSource& origin = binding.roles[schema.find("origin")];
  RoleSource& destination = binding.roles[schema.find("destination")];
  RoleSource& trips = binding.roles[schema.find("trips")];
  if (destination.given() || trips.given() || origin.constant || origin.columns.size() > 1) return;

  std::vector<int> columns;
  for (int column = 0; column < binding.width; ++column) {
    if (!binding.has_role(column)) columns.push_back(column);
  }
  if (columns.empty()) return;
  const int origins = origin.given() ? origin.columns[0] : columns[0];
  const std::set<std::string> origin_names = names_in(below, origins);
  std::erase_if(columns, [&](int column) {
    const std::string& name = binding.header[column];
    return column == origins || trim(name).empty() || names_a_total(name) ||
           (holds_words(below, column) && !origin_names.contains(station_key(name)));
  });
  if (columns.empty() || !(layout.matrix || is_square(binding, origins, origin_names, columns))) return;
  origin.columns = {origins};
  destination.columns = {kDestination};
  trips.columns = {kTrips};
  binding.shape = Shape::matrix;
  binding.sources = std::move(columns);
}

std::int64_t read_matrix(Block& source, const Binding& binding, const InputSchema& schema, MadeRows& made) {
  std::vector<std::span<const std::string_view>> counts;
  for (const int column : binding.sources) {
    counts.push_back(source.cells(column));
    made.texts.push_back(binding.header[column]);
  }
  auto& destinations = made.cells[kDestination];
  auto& trips = made.cells[kTrips];
  const auto origins = source.cells(binding.roles[schema.find("origin")].columns[0]);
  std::int64_t passed_over = 0;
  for (std::size_t row = 0; row < source.size(); ++row) {
    const auto repeats = [&](int column) {
      return header_key(source.cells(column)[row]) == header_key(binding.header[column]);
    };
    if (names_a_total(origins[row]) || names_a_total(source.cells(0)[row]) ||
        std::ranges::all_of(binding.used, repeats)) {
      ++passed_over;
      continue;
    }
    for (std::size_t column = 0; column < counts.size(); ++column) {
      if (means_missing(trim(counts[column][row]))) continue;
      made.rows.push_back(row);
      destinations.emplace_back(made.texts[column]);
      trips.push_back(counts[column][row]);
    }
  }
  return passed_over;
}

}  // namespace fareflow::input
