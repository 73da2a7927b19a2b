#include "stages/metro/stored_days.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "core/buckets.hpp"
#include "core/error.hpp"
#include "metro/patterns/trip_items.hpp"
#include "stages/metro/earlier.hpp"
#include "store/folder.hpp"

namespace fareflow::stages {
namespace {

namespace fs = std::filesystem;

constexpr int kBucketsPerTask = 64;

/// 0 if the folder holds no trips.
std::uint64_t trips_digest(const fs::path& folder) {
  if (!fs::exists(folder / store::kManifestName)) return 0;
  const store::Results results(folder);
  const store::StageEntry* stage = results.manifest().find("trips");
  return stage == nullptr ? 0 : stage->tables.front().digest;
}

}  // namespace

StoredDays carry_over(const engine::Job& job, StoredDays stored) {
  if (stored.results.empty()) stored.digest = trips_digest(job.previous);
  stored.results = fs::proximate(fs::path(job.previous) / stored.results, job.output);
  if (stored.results == ".") {
    throw InputError(fmt::format("{} holds stored days that {} builds on: set another `output`", job.output,
                                 job.previous));
  }
  return stored;
}

void rescan(engine::Context& context, const StoredDays& stored, const metro::Periods& periods,
            const std::function<void(const Baskets&)>& visit) {
  if (stored.days.empty()) return;
  const std::string folder = fs::weakly_canonical(fs::path(context.job().output) / stored.results);
  if (trips_digest(folder) != stored.digest) {
    throw InputError(
        fmt::format("this update must read the trips stored in {}, which are gone or have changed. "
                    "Put that folder back, or run all days again",
                    folder));
  }
  const store::Results results(folder);
  const std::vector<Station> codes = station_codes(context, results);
  const auto reader = results.open("trips");
  const std::size_t card = reader->column("card"), time = reader->column("entry_time"),
                    from = reader->column("entry_station"), to = reader->column("exit_station"),
                    inferred = reader->column("inferred"), flags = reader->column("flags"),
                    card_type = reader->column("card_type");
  Baskets baskets;
  std::vector<Trip> trips;
  const auto visit_batch = [&](const store::Batch& batch) {
    baskets.clear();
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      const Seconds entry = batch.value(row, time);
      if (entry != kNoTime && batch.value(row, from) >= 0 && batch.value(row, to) >= 0 &&
          std::ranges::binary_search(stored.days, context.service_day(entry))) {
        trips.push_back(
            {.entry_time = entry,
             .entry_station = codes[batch.value(row, from)],
             .exit_station = codes[batch.value(row, to)],
             .card_type = batch.text(row, card_type) == "single" ? CardType::single : CardType::stored,
             .inferred = static_cast<std::uint8_t>(batch.value(row, inferred)),
             .flags = static_cast<std::uint8_t>(batch.value(row, flags))});
      }
      if (row + 1 < rows && batch.value(row + 1, card) == batch.value(row, card)) continue;
      add_card_baskets(trips, {stored.days.front(), stored.days.back()}, periods, baskets);
      trips.clear();
    }
    visit(baskets);
  };
  context.spread(kBuckets / kBucketsPerTask, [&](std::size_t task) {
    reader->for_each_batch(visit_batch, task * kBucketsPerTask, (task + 1) * kBucketsPerTask);
    return std::string();
  });
}

}  // namespace fareflow::stages
