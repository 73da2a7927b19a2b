#include "input/tides.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "input/parse_number.hpp"
#include "input/words.hpp"

namespace fareflow::input {
namespace {

enum TidesColumn { kCard = kFirstMadeColumn, kAction, kCardType, kFare };

/// The order of Binding::sources. One that the file lacks is -1.
enum TidesSource { kFareAction, kToken, kTransaction, kVehicle, kTrip, kRiders, kAmount };
constexpr std::array<std::string_view, 7> kTidesSources{
    "fare_action", "token_id", "transaction_id", "vehicle_id", "trip_id_performed", "num_riders", "amount"};

/// A transaction may sum up a whole trip of a vehicle.
constexpr int kMostRiders = 5000;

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

/// Nothing if it is no number of riders.
std::optional<int> count_riders(std::string_view cell) {
  if (cell.empty() || cell == "1") return 1;
  std::uint32_t clues = 0;
  const auto number = parse_number(normalise(cell), Expect::whole, DecimalMark::unknown, clues);
  if (!number || *number < 0 || *number > kMostRiders || *number != static_cast<int>(*number))
    return std::nullopt;
  return static_cast<int>(*number);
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
  bind("action", layout.values.contains("action") ? binding.sources[kFareAction] : kAction);
  for (const auto& [role, name] : {std::pair{"time", "event_timestamp"},
                                   {"station", "stop_id"},
                                   {"stop_id", "stop_id"},
                                   {"line", "route_id"},
                                   {"vehicle", "vehicle_id"},
                                   {"device", "device_id"},
                                   {"fare", "amount"}}) {
    bind(role, place_of(keys, name));
  }
  // Companions have ids and fares of their own, also where the job names these roles' columns.
  std::vector<int>& card = binding.roles[schema.find("card")].columns;
  if (card.size() > 1) return;
  if (!card.empty()) binding.sources[kToken] = card[0];
  card = {kCard};
  bind("card_type", kCardType);
  if (std::vector<int>& fare = binding.roles[schema.find("fare")].columns;
      fare.size() == 1 && binding.sources[kRiders] >= 0)
    binding.sources[kAmount] = std::exchange(fare[0], kFare);
}

// A cash fare has no token. It counts as a ticket for one journey, named after its transaction. So does each
// companion of the one who pays, as ID+1, ID+2 and so on, which pairs a group's entries with its exits.
void read_tides(Block& source, const Binding& binding, MadeRows& made) {
  std::array<std::span<const std::string_view>, kTidesSources.size()> columns;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    if (binding.sources[place] >= 0) columns[place] = source.cells(binding.sources[place]);
  }
  auto &cards = made.cells[kCard], &card_types = made.cells[kCardType], &actions = made.cells[kAction],
       &fares = made.cells[kFare];
  for (std::size_t row = 0; row < source.size(); ++row) {
    const auto cell = [&](TidesSource of) {
      return columns[of].empty() || means_missing(trim(columns[of][row])) ? "" : columns[of][row];
    };
    const bool is_cash = cell(kToken).empty();
    const std::string_view card = cell(is_cash ? kTransaction : kToken);
    const std::string_view action =
        tides_action(cell(kFareAction), !cell(kVehicle).empty() || !cell(kTrip).empty());
    // The other words are no rides, or those of a repeated header or a total.
    const bool is_ride = action != "ignore" && action.data() != cell(kFareAction).data() && !card.empty();
    const std::optional<int> riders = is_ride ? count_riders(cell(kRiders)) : 1;
    if (!riders) {
      made.broken.push_back(
          {.line = source.line(row),
           .reason = fmt::format("num_riders is not a whole number from 0 to {}", kMostRiders)});
      continue;
    }
    for (int rider = 0; rider < std::max(*riders, 1); ++rider) {
      made.rows.push_back(row);
      actions.push_back(riders == 0 && is_cash ? "ignore" : action);
      cards.push_back(rider == 0 ? card : made.texts.emplace_back(fmt::format("{}+{}", trim(card), rider)));
      card_types.emplace_back(is_cash || rider > 0 ? "single" : "");
      fares.push_back(rider == 0 ? cell(kAmount) : "0");
    }
  }
}

}  // namespace fareflow::input
