#pragma once

#include <string_view>

#include "metro/days/day_trip.hpp"
#include "stages/metro/products.hpp"

// Trips and rows of counts in one form. Each function calls `visit(const metro::DayTrip&)` for those of a
// bucket that lie within the job's period.
namespace fareflow::stages {

template <class Visit>
void for_each_card_trip(const engine::Bucket& bucket, const Visit& visit) {
  const Trips* trips = bucket.find<Trips>();
  if (trips == nullptr) return;
  const DayRange period = bucket.context().job().period;
  const ServiceDays days = bucket.context().service_days();
  for (const Trip& trip : trips->items) {
    if (const Day day = days.of(trip.known_time()); period.contains(day) && (trip.flags & kContinued) == 0)
      visit(metro::day_trip_of(trip, day));
  }
}

/// `input` is `od_counts` or `station_counts`. A row of the latter gives its entries and its exits apart.
template <class Visit>
void for_each_count(const engine::Bucket& bucket, std::string_view input, const Visit& visit) {
  if (bucket.space() != engine::kCounts) return;
  const engine::Job& job = bucket.context().job();
  const engine::BucketRows& rows = bucket.rows(input);
  const auto visit_rows = [&](std::string_view from, std::string_view to, std::string_view count) {
    const input::Column date = rows["date"], clock = rows["time"], passengers = rows[count];
    const input::Column origin = rows.optional(from), destination = rows.optional(to);
    for (std::size_t row = 0; row < rows.size; ++row) {
      metro::DayTrip trip{.day = day_of(date[row]),
                          .entry = {origin.code<Station>(row)},
                          .exit = {destination.code<Station>(row)},
                          .passengers = passengers[row],
                          .counted = true};
      if (!job.period.contains(trip.day) || trip.passengers <= 0) continue;
      // A count's date is its service day, so the small hours come at the end.
      if (clock.has(row))
        (from.empty() ? trip.exit : trip.entry).time =
            clock[row] + (clock[row] < job.service_day_start ? kDay : 0);
      visit(trip);
    }
  };
  if (input == "od_counts") return visit_rows("origin", "destination", "trips");
  visit_rows("station", "", "entries");
  visit_rows("", "station", "exits");
}

/// `station_counts` would count the passengers of the other inputs again, so it serves only where there are
/// none.
template <class Visit>
void for_each_day_trip(const engine::Bucket& bucket, const Visit& visit) {
  for_each_card_trip(bucket, visit);
  if (bucket.space() != engine::kCounts) return;
  const engine::Context& context = bucket.context();
  const bool has_others = context.has("taps") || context.has("trips") || context.has("od_counts");
  for_each_count(bucket, has_others ? "od_counts" : "station_counts", visit);
}

}  // namespace fareflow::stages
