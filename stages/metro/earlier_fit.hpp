#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/bucket.hpp"
#include "engine/settings.hpp"
#include "metro/trips/history.hpp"
#include "stages/metro/stored_days.hpp"

// A run that repairs by an earlier run's whole fit takes from it all that a day's own taps do not tell: the
// devices' stations, and each card's rides on other days. A day's trips then depend on no other day of the
// input, so days can be added and replaced one at a time.
namespace fareflow::stages {

/// The table in which stage `trips` stores the cards' rides. That stage's model, a StoredDays, says which
/// run's it used.
inline constexpr const char* kCardRides = ".card_rides";

/// The settings that say which earlier run to repair by.
struct RepairSource {
  enum class History { automatic, model, inputs };

  std::string model;
  History history = History::automatic;

  engine::Setting model_setting();
  engine::Setting history_setting();
  /// The results whose whole fit serves; empty if the run goes by its own inputs.
  std::string earlier_fit(const engine::Context& context) const;
};

/// The cards' rides as an earlier fit saw them.
class FittedRides {
 public:
  FittedRides(const engine::Context& context, const StoredDays& stored, ServiceDays days);

  /// Valid until the next call. Reading is fastest if the buckets rise.
  std::span<const metro::Ride> of(const engine::Bucket& bucket, std::size_t card);

 private:
  ServiceDays days_;
  std::vector<Station> codes_;
  std::unique_ptr<store::TableReader> reader_;
  int buckets_per_read_;
  int first_bucket_ = 0;
  const store::Batch* batch_ = nullptr;
  std::vector<metro::Ride> rides_;
};

}  // namespace fareflow::stages
