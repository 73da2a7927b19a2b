#pragma once

#include <string>
#include <vector>

#include "engine/declaration.hpp"
#include "metro/days/day_book.hpp"
#include "metro/days/day_types.hpp"
#include "metro/patterns/periods.hpp"
#include "stages/metro/products.hpp"

// What the stages of day types and time patterns share. `periods` provides metro::Periods, `line_legs`
// metro::LineLegs, `day_samples` metro::DayBook, `station_flows` metro::StationFlows, and `itemsets` Apriori.
namespace fareflow::stages {

enum class DayMethod { shares, paper };

inline engine::Setting method_setting(DayMethod& method) {
  return engine::choice_setting(
      "day_types.method", method, {"shares", "paper"},
      "`shares` of the stations and hours, or the `paper`'s rows of the daily matrix.");
}

/// From `day_types`: in the order of DayBook::series().
using TypesBySeries = std::vector<std::vector<metro::DayType>>;

/// From `baskets`, for each bucket of cards.
struct CardBaskets {
  Baskets baskets;
  std::vector<std::size_t> starts;  ///< by card, and the end of the last
};

/// How tables name a line and direction, or the whole network.
struct SeriesName {
  SeriesName(const engine::Context& context, const metro::LineLegs& legs, metro::Series series) {
    if (!series) return;
    line = context.names().of(legs.services()[*series].line);
    direction = legs.services()[*series].direction;
  }

  std::string_view line = "all";
  Value direction = kMissing;
};

inline engine::column::Column line_column() {
  return engine::column::text("line", "`all` is the whole network");
}
inline engine::column::Column direction_column() {
  return engine::column::small("direction", "0 along the line's sequence, 1 against it; empty for `all`");
}

/// From `line_legs`: changes with anything that changes the legs, but not with the stations' codes.
struct LegsDigest {
  std::uint64_t value;
};

/// Periods as a basis of kept counts.
std::string spell(const metro::Periods& periods);
inline std::string spell_fuzzy(const metro::Periods& periods) {
  return spell(periods) + " " + std::to_string(periods.fuzziness);
}

}  // namespace fareflow::stages
