#pragma once

#include <string>
#include <utility>

#include "engine/shapes.hpp"
#include "metro/days/trip_queue.hpp"
#include "stages/metro/day_products.hpp"
#include "stages/metro/day_trips.hpp"
#include "stages/metro/earlier.hpp"

namespace fareflow::stages {

/// Sums trips and counts into ledgers by day, and keeps those for a later update.
template <class Ledgers>
class LedgerStage : public engine::Stage {
 public:
  engine::Shape shape() const final { return engine::Shape::reduce; }

  void take(engine::Bucket& bucket) final {
    for_each_day_trip(bucket, [&](const metro::DayTrip& trip) { queue_.add(trip); });
    if (queue_.bytes() > std::min(kQueueBytes, bucket.context().job().memory_per_rank / 32)) drain();
  }

  bool conclude(engine::Context& context) final {
    drain();
    queue_ = {};
    Ledgers total = engine::reduce(context, std::exchange(own_, {}),
                                   [](Ledgers& into, Ledgers from) { into.add(std::move(from)); });
    if (context.job().update) {
      auto kept = from_bytes<Ledgers>(earlier_counts(context, stage_, basis(context)));
      for (const Day day : kept.days()) {
        if (!context.job().keeps_earlier(day)) kept.drop(day);
      }
      adopt(context, kept, station_codes(context, store::Results(context.job().previous)));
      kept.add(std::exchange(total, {}));
      total = std::move(kept);
    }
    if (context.writing()) keep_counts(context, to_bytes(total), basis(context));
    finish(context, std::move(total));
    return false;
  }

 protected:
  explicit LedgerStage(std::string stage) : stage_(std::move(stage)) {}

  virtual void count(std::span<const metro::DayTrip> trips, Ledgers& into) = 0;
  /// See keep_counts().
  virtual std::string basis(const engine::Context& context) const = 0;
  /// Gives an update's `kept` ledgers today's station `codes`.
  virtual void adopt(const engine::Context& context, Ledgers& kept, std::span<const Station> codes) const = 0;
  virtual void finish(engine::Context& context, Ledgers total) = 0;

 private:
  static constexpr std::int64_t kQueueBytes = 24 << 20;

  void drain() {
    queue_.drain([&](std::span<const metro::DayTrip> trips) { count(trips, own_); });
  }

  std::string stage_;
  metro::TripQueue queue_;
  Ledgers own_;
};

}  // namespace fareflow::stages
