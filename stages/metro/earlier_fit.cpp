#include "stages/metro/earlier_fit.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "core/archive.hpp"
#include "core/hash.hpp"
#include "metro/trips/packed_rides.hpp"
#include "stages/metro/earlier.hpp"

namespace fareflow::stages {

engine::Setting RepairSource::model_setting() {
  return engine::path_setting("trips.model", model, "An earlier run's results, whose model then fills.");
}

engine::Setting RepairSource::history_setting() {
  return engine::choice_setting(
      "trips.history", history, {"auto", "model", "inputs"},
      "Whence a fill knows a card's other days. `auto` takes the `model`'s in an update, and where the "
      "inputs cover days of `trips.model`.");
}

std::string RepairSource::earlier_fit(const engine::Context& context) const {
  const engine::Job& job = context.job();
  const std::string& results = job.update ? job.previous : model;
  if (results.empty() || history == History::inputs || std::filesystem::equivalent(results, job.output))
    return "";
  std::optional<std::string> record = store::Results(results).model("trips");
  if (!record) return "";
  if (job.update || history == History::model) return results;

  // An export by calendar date begins with the small hours of the day before, so one day in common is none.
  const std::vector<Day> fitted = from_bytes<StoredDays>(std::move(*record)).days;
  const DayRange days = context.observed({"taps", "trips"});
  const auto common = std::ranges::count_if(fitted, [&](Day day) { return days.contains(day); });
  return common > 1 || (common == 1 && fitted.size() == 1) ? results : "";
}

FittedRides::FittedRides(const engine::Context& context, const StoredDays& stored, ServiceDays days)
    : days_(days) {
  constexpr std::int64_t kReadBytes = 4 << 20;  // of the file, most of which is the table `trips`
  const store::Results results = open_stored(context.job(), stored);
  codes_ = station_codes(context, results);
  reader_ = results.open(kCardRides);
  buckets_per_read_ = static_cast<int>(
      std::clamp<std::int64_t>(kReadBytes * kBuckets / results.file_bytes(kCardRides), 1, 64));
}

std::span<const metro::Ride> FittedRides::of(const engine::Bucket& bucket, std::size_t card) {
  if (batch_ == nullptr || bucket.number() < first_bucket_ ||
      bucket.number() >= first_bucket_ + buckets_per_read_) {
    first_bucket_ = bucket.number();
    batch_ = &reader_->read_buckets(first_bucket_, std::min(first_bucket_ + buckets_per_read_, kBuckets));
  }
  // Stored people lie in the order of their hashes, and then of their ids.
  const auto key_of = [&](std::size_t row) {
    return std::pair(hash_bytes(batch_->text(row, 0)), batch_->text(row, 0));
  };
  const std::pair wanted(bucket.people().hashes()[card], bucket.people().id(card));
  const auto rows = std::views::iota(std::size_t{0}, batch_->rows());
  const auto row = std::ranges::lower_bound(rows, wanted, {}, key_of);
  if (row == rows.end() || key_of(*row) != wanted) return {};
  metro::unpack_rides(batch_->text(*row, 1), codes_, days_, rides_);
  return rides_;
}

}  // namespace fareflow::stages
