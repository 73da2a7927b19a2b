#include "input/reshape.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "input/parse_number.hpp"
#include "input/words.hpp"

namespace fareflow::input {
namespace {

enum MadeColumn { kCard = kFirstMadeColumn, kAction, kCardType, kDestination, kTrips };

/// The order of Binding::sources in a TIDES file. One that the file lacks is -1.
constexpr std::string_view kTidesSources[] = {"fare_action", "token_id", "transaction_id", "vehicle_id",
                                              "trip_id_performed"};

int place_of(const std::vector<std::string>& keys, std::string_view name) {
  const auto found = std::ranges::find(keys, header_key(name));
  return found == keys.end() ? -1 : static_cast<int>(found - keys.begin());
}

/// A word that TIDES does not have stays as it is, to be rejected.
std::string_view tides_action(std::string_view word, bool on_vehicle) {
  constexpr std::string_view kNoRides[] = {"unknown action type",
                                           "purchase",
                                           "add",
                                           "new",
                                           "capture",
                                           "extend",
                                           "combine",
                                           "void",
                                           "activate",
                                           "adjust",
                                           "other"};
  const std::string key = fold(word);
  if (key == "enter" || key == "transfer entrance") return on_vehicle ? "board" : "entry";
  if (key == "exit" || key == "transfer exit") return on_vehicle ? "alight" : "exit";
  return std::ranges::count(kNoRides, key) > 0 ? "ignore" : word;
}

std::string station_key(std::string_view name) { return fold(without_point_zero(trim(name))); }

/// Whether most of the origins also head a column. So a long table with unknown headers is no matrix.
bool is_square(const Binding& binding, std::span<const std::vector<std::string>> below, int origin,
               const std::vector<int>& columns) {
  std::set<std::string> origins;
  for (const auto& row : below) {
    if (origin < std::ssize(row) && !trim(row[origin]).empty() && !begins_a_total(row[origin]))
      origins.insert(station_key(row[origin]));
  }
  // The corner is no station, as it would be in a long table's record.
  const std::string corner = station_key(binding.header[origin]);
  if (all_digits(corner)) return false;
  const auto shared = std::ranges::count_if(
      columns, [&](int column) { return origins.contains(station_key(binding.header[column])); });
  return shared > 0 && 2 * shared >= std::ssize(origins);
}

}  // namespace

bool is_tides(const InputSchema& schema, const std::vector<std::string>& keys) {
  return schema.name == "taps" && place_of(keys, "fare_action") >= 0 &&
         place_of(keys, "event_timestamp") >= 0;
}

void bind_tides(Binding& binding, const std::vector<std::string>& keys, const InputSchema& schema,
                const Layout& layout) {
  const auto bind = [&](const std::string& role, int column) {
    if (column >= 0 && !layout.columns.contains(role) && !layout.constants.contains(role))
      binding.roles[schema.find(role)].columns = {column};
  };
  binding.shape = Shape::tides;
  for (const std::string_view name : kTidesSources) binding.sources.push_back(place_of(keys, name));
  bind("card", kCard);
  if (!layout.columns.contains("card")) bind("card_type", kCardType);
  bind("action", layout.values.contains("action") ? binding.sources[0] : kAction);
  for (const auto& [role, name] : {std::pair{"time", "event_timestamp"},
                                   {"station", "stop_id"},
                                   {"stop_id", "stop_id"},
                                   {"line", "route_id"},
                                   {"vehicle", "vehicle_id"},
                                   {"device", "device_id"},
                                   {"fare", "amount"}}) {
    bind(role, place_of(keys, name));
  }
}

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
  std::erase_if(columns, [&](int column) {
    const std::string& name = binding.header[column];
    return column == origins || trim(name).empty() || names_a_total(name);
  });
  if (columns.empty() || !(layout.matrix || is_square(binding, below, origins, columns))) return;
  origin.columns = {origins};
  destination.columns = {kDestination};
  trips.columns = {kTrips};
  binding.shape = Shape::matrix;
  binding.sources = std::move(columns);
}

void ReshapedBlock::reset(Block& source, const Binding& binding, const InputSchema& schema,
                          Account& account) {
  source_ = &source;
  first_line = source.first_line;
  broken = source.broken;
  rows_.clear();
  cells_.clear();
  if (binding.shape == Shape::tides) return read_tides(binding);
  melt(binding, binding.roles[schema.find("origin")].columns[0], account);
}

void ReshapedBlock::melt(const Binding& binding, int origin, Account& account) {
  std::vector<std::span<const std::string_view>> counts;
  destinations_.clear();
  for (const int column : binding.sources) {
    counts.push_back(source_->cells(column));
    destinations_.push_back(binding.header[column]);
  }
  auto& destinations = cells_[kDestination];
  auto& trips = cells_[kTrips];
  const auto origins = source_->cells(origin);
  for (std::size_t row = 0; row < source_->size(); ++row) {
    const auto repeats = [&](int column) {
      return header_key(source_->cells(column)[row]) == header_key(binding.header[column]);
    };
    if (names_a_total(origins[row]) || names_a_total(source_->cells(0)[row]) ||
        std::ranges::all_of(binding.used, repeats)) {
      ++account.passed_over;
      continue;
    }
    for (std::size_t column = 0; column < counts.size(); ++column) {
      if (means_missing(trim(counts[column][row]))) continue;
      rows_.push_back(row);
      destinations.emplace_back(destinations_[column]);
      trips.push_back(counts[column][row]);
    }
  }
}

// A cash fare has no token. It counts as a ticket for one journey, named after its transaction.
void ReshapedBlock::read_tides(const Binding& binding) {
  std::vector<std::span<const std::string_view>> sources;
  sources.reserve(binding.sources.size());
  for (const int column : binding.sources)
    sources.push_back(column >= 0 ? source_->cells(column) : std::span<const std::string_view>());
  auto& cards = cells_[kCard];
  auto& card_types = cells_[kCardType];
  auto& actions = cells_[kAction];
  for (std::size_t row = 0; row < source_->size(); ++row) {
    const auto cell = [&](int source) {
      return sources[source].empty() || means_missing(trim(sources[source][row])) ? "" : sources[source][row];
    };
    rows_.push_back(row);
    actions.push_back(tides_action(cell(0), !cell(3).empty() || !cell(4).empty()));
    cards.push_back(cell(1).empty() ? cell(2) : cell(1));
    card_types.emplace_back(cell(1).empty() ? "single" : "");
  }
}

std::span<const std::string_view> ReshapedBlock::cells(int column) {
  const auto [entry, is_new] = cells_.try_emplace(column);
  if (is_new) {
    const auto all = source_->cells(column);
    for (const std::size_t row : rows_) entry->second.push_back(all[row]);
  }
  return entry->second;
}

TimeCells ReshapedBlock::times(int column) {
  const TimeCells all = column < kFirstMadeColumn ? source_->times(column) : TimeCells{};
  times_.clear();
  for (std::size_t row = 0; !all.values.empty() && row < size(); ++row)
    times_.push_back(all.values[rows_[row]]);
  return {times_, all.zone};
}

}  // namespace fareflow::input
