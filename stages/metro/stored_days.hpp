#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/records.hpp"
#include "engine/bucket.hpp"
#include "store/results.hpp"

namespace fareflow::stages {

/// The days whose trips one run stored. An update does not copy them, but remembers where they lie.
struct StoredDays {
  std::string results;       ///< relative to the results that hold this record; empty for those themselves
  std::uint64_t digest = 0;  ///< of that run's table `trips`
  std::vector<Day> days;     ///< those that still count, rising

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & results & digest & days;
  }
};

/// The record of some days of this run.
StoredDays stored_here(DayRange days);

/// Rewrites a record of the results in `from` for the job's `output`.
StoredDays carry_over(const engine::Job& job, const std::string& from, StoredDays stored);

/// Carries the records of `previous` over. The days that the update drops leave them, and are returned.
std::vector<StoredDays> drop_days(const engine::Job& job, std::vector<StoredDays>& all_stored);

/// Throws an InputError if that run's results are gone or have changed.
store::Results open_stored(const engine::Job& job, const StoredDays& stored);

/// Reads the trips of stored days again, as far as baskets need them.
class StoredTrips {
 public:
  using Visit = std::function<void(std::string_view card, std::span<const Trip>)>;

  StoredTrips(const engine::Context& context, StoredDays stored);

  void for_each_card(int first_bucket, int end_bucket, const Visit& visit);
  /// At least those that are among the bucket's people.
  void for_each_card(const engine::Bucket& bucket, const Visit& visit);

 private:
  void for_each_card(const store::Batch& batch, std::size_t first_row, std::size_t end_row,
                     const Visit& visit);
  const engine::Context* context_;
  std::vector<Day> days_;
  std::vector<Station> codes_;
  std::unique_ptr<store::TableReader> reader_;
  std::vector<Trip> trips_;
};

}  // namespace fareflow::stages
