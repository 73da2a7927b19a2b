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

/// Calls `visit(const metro::DayTrip&)` for the bucket's trips and counts within the job's period.
/// `station_counts` would count the passengers of the other inputs again, so it serves only where there are
/// none.
template <class Visit>
void for_each_day_trip(const engine::Bucket& bucket, const Visit& visit) {
  const engine::Context& context = bucket.context();
  const DayRange period = context.job().period;
  if (const Trips* trips = bucket.find<Trips>()) {
    for (const Trip& trip : trips->items) {
      const Day day = context.service_day(trip.known_time());
      if (period.contains(day)) visit(metro::day_trip_of(trip, day));
    }
  }
  if (bucket.space() != engine::kCounts) return;

  const Seconds day_start = context.job().service_day_start;
  const auto visit_counts = [&](std::string_view input, std::string_view from, std::string_view to,
                                std::string_view count) {
    const engine::BucketRows& rows = bucket.rows(input);
    const input::Column date = rows["date"], clock = rows["time"], passengers = rows[count];
    const input::Column origin = rows[from.empty() ? to : from], destination = rows[to.empty() ? from : to];
    for (std::size_t row = 0; row < rows.size; ++row) {
      metro::DayTrip trip{.day = day_of(date[row]), .passengers = passengers[row], .counted = true};
      if (!period.contains(trip.day) || trip.passengers <= 0) continue;
      if (!from.empty()) trip.entry.station = origin.code<Station>(row);
      if (!to.empty()) trip.exit.station = destination.code<Station>(row);
      // A count's date is its service day, so the small hours come at the end.
      if (clock.has(row))
        (from.empty() ? trip.exit : trip.entry).time = clock[row] + (clock[row] < day_start ? kDay : 0);
      visit(trip);
    }
  };
  visit_counts("od_counts", "origin", "destination", "trips");
  if (context.has("taps") || context.has("trips") || context.has("od_counts")) return;
  visit_counts("station_counts", "station", "", "entries");
  visit_counts("station_counts", "", "station", "exits");
}

}  // namespace fareflow::stages
