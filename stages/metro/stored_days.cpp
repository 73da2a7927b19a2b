#include "stages/metro/stored_days.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "core/error.hpp"
#include "stages/metro/earlier.hpp"
#include "store/folder.hpp"

namespace fareflow::stages {
namespace {

namespace fs = std::filesystem;

/// 0 if the folder holds no trips.
std::uint64_t trips_digest(const fs::path& folder) {
  if (!fs::exists(folder / store::kManifestName)) return 0;
  const store::Results results(folder);
  const store::StageEntry* stage = results.manifest().find("trips");
  return stage == nullptr ? 0 : stage->tables.front().digest;
}

}  // namespace

StoredDays stored_here(DayRange days) {
  StoredDays stored;
  for (Day day = days.first; day <= days.last; ++day) stored.days.push_back(day);
  return stored;
}

StoredDays carry_over(const engine::Job& job, const std::string& from, StoredDays stored) {
  if (stored.results.empty()) stored.digest = trips_digest(from);
  stored.results = fs::proximate(fs::path(from) / stored.results, job.output);
  if (stored.results == ".") {
    throw InputError(
        fmt::format("{} holds stored days that {} builds on: set another `output`", job.output, from));
  }
  return stored;
}

std::vector<StoredDays> drop_days(const engine::Job& job, std::vector<StoredDays>& all_stored) {
  const auto keeps = [&](Day day) { return job.keeps_earlier(day); };
  std::vector<StoredDays> dropped;
  for (StoredDays& stored : all_stored) {
    stored = carry_over(job, job.previous, stored);
    std::erase_if(dropped.emplace_back(stored).days, keeps);
    std::erase_if(stored.days, std::not_fn(keeps));
  }
  for (auto* records : {&all_stored, &dropped})
    std::erase_if(*records, [](const StoredDays& stored) { return stored.days.empty(); });
  return dropped;
}

store::Results open_stored(const engine::Job& job, const StoredDays& stored) {
  const std::string folder = fs::weakly_canonical(fs::path(job.output) / stored.results);
  if (trips_digest(folder) != stored.digest) {
    throw InputError(
        fmt::format("this run must read the trips stored in {}, which are gone or have changed. "
                    "Put that folder back, or run all days again",
                    folder));
  }
  return store::Results(folder);
}

StoredTrips::StoredTrips(const engine::Context& context, StoredDays stored) : context_(&context) {
  const store::Results results = open_stored(context.job(), stored);
  days_ = std::move(stored.days);
  codes_ = station_codes(context, results);
  reader_ = results.open("trips");
}

void StoredTrips::for_each_card(int first_bucket, int end_bucket, const Visit& visit) {
  reader_->for_each_batch([&](const store::Batch& batch) { for_each_card(batch, 0, batch.rows(), visit); },
                          first_bucket, end_bucket);
}

void StoredTrips::for_each_card(const engine::Bucket& bucket, const Visit& visit) {
  const store::Batch& batch = reader_->read_buckets(bucket.number(), bucket.number() + 1);
  const auto rows = batch.rows_of(reader_->column("card"), bucket.people().hashes());
  for_each_card(batch, *rows.begin(), *rows.end(), visit);
}

void StoredTrips::for_each_card(const store::Batch& batch, std::size_t first_row, std::size_t end_row,
                                const Visit& visit) {
  const std::size_t card = reader_->column("card"), time = reader_->column("entry_time"),
                    from = reader_->column("entry_station"), to = reader_->column("exit_station"),
                    inferred = reader_->column("inferred"), flags = reader_->column("flags"),
                    card_type = reader_->column("card_type"), mode = reader_->column("mode"),
                    confidence = reader_->column("confidence"), exit_by = reader_->column("exit_by");
  for (std::size_t row = first_row; row < end_row; ++row) {
    const Seconds entry = batch.value(row, time);
    if (entry != kNoTime && batch.value(row, from) >= 0 && batch.value(row, to) >= 0 &&
        std::ranges::binary_search(days_, context_->service_day(entry))) {
      const bool guessed = static_cast<Mode>(batch.value(row, mode)) == Mode::bus
                               ? batch.text(row, exit_by) != "tap"
                               : to_number(batch.value(row, confidence)) < 1;
      trips_.push_back(
          {.entry_time = entry,
           .entry_station = codes_[batch.value(row, from)],
           .exit_station = codes_[batch.value(row, to)],
           .card_type = batch.text(row, card_type) == "single" ? CardType::single : CardType::stored,
           .inferred = static_cast<std::uint8_t>(batch.value(row, inferred)),
           .derived = static_cast<std::uint8_t>(guessed ? 0 : kEntryStation | kExitStation),
           .flags = static_cast<std::uint8_t>(batch.value(row, flags))});
    }
    if (trips_.empty() || (row + 1 < end_row && batch.value(row + 1, card) == batch.value(row, card)))
      continue;
    visit(batch.text(row, card), trips_);
    trips_.clear();
  }
}

}  // namespace fareflow::stages
