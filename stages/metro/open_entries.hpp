#pragma once

#include <map>
#include <span>
#include <string>

#include "engine/bucket.hpp"
#include "engine/declaration.hpp"
#include "store/results.hpp"

namespace fareflow::stages {

/// The cards that are inside the metro when a run's records end. Files that are cut then part their trips.
/// The earlier run has filled each entry, so in an update its exit is no new trip.
class OpenEntries {
 public:
  static store::TableSchema table() {
    return {.name = kTable,
            .about = "Each card whose last tap is an entry, on the last days.",
            .columns = {engine::column::text("card"), engine::column::time("time")},
            .secret = true};
  }

  OpenEntries(const engine::Context& context, Seconds max_trip_seconds)
      : max_trip_seconds_(max_trip_seconds), last_day_(context.watched({"taps"}).last) {
    const engine::Job& job = context.job();
    if (!job.update) return;
    const store::Results results(job.previous);
    if (!results.has(kTable)) return;
    results.open(kTable)->for_each_batch([&](const store::Batch& batch) {
      for (std::size_t row = 0; row < batch.rows(); ++row) {
        if (job.keeps_earlier(context.service_day(batch.value(row, 1))))
          earlier_.emplace(batch.text(row, 0), batch.value(row, 1));
      }
    });
  }

  /// Flags the card's first trip if it ends an earlier entry, and keeps its last if that is open.
  void visit(const engine::Bucket& bucket, std::size_t card, std::span<Trip> trips) const {
    if (trips.empty()) return;
    const auto is_tapped = [](const Trip& trip) {
      return trip.mode == Mode::metro && (trip.flags & kReadyMade) == 0;
    };
    if (Trip& first = trips.front(); is_tapped(first) && first.entry_time == kNoTime) {
      const auto entry = earlier_.find(bucket.people().id(card));
      if (entry != earlier_.end() && first.exit_time >= entry->second &&
          first.exit_time - entry->second <= max_trip_seconds_)
        first.flags |= kContinued;
    }
    const Trip& last = trips.back();
    if (bucket.writing() && is_tapped(last) && last.exit_time == kNoTime &&
        bucket.context().service_day(last.entry_time) >= last_day_)
      bucket.table(kTable).add(bucket.people().id(card), last.entry_time);
  }

 private:
  static constexpr const char* kTable = ".open_entries";

  Seconds max_trip_seconds_;
  Day last_day_;
  std::map<std::string, Seconds, std::less<>> earlier_;  ///< by card
};

}  // namespace fareflow::stages
