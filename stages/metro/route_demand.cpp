#include <cmath>

#include "engine/stage.hpp"
#include "metro/routes/loads.hpp"
#include "stages/metro/day_trips.hpp"
#include "stages/metro/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class RouteDemand : public TallyStage {
 public:
  Declaration declare() override {
    return {.name = "route_demand",
            .about =
                "Gathers the metro's riders and fares by origin, so that ranks can share the work on routes.",
            .visits = {kCards, kCounts},
            .needs = {from_stage("network")},
            .uses = {from_stage("trips"), from_input("od_counts")}};
  }

  /// The last place on a station's axis stands for an unknown one.
  TallyShape tally_shape(Context& context) override {
    days_ = context.reported({"taps", "trips", "od_counts"});
    unknown_ = std::ssize(context.names().all<Station>());
    const std::size_t served = context.get<network::MetroGraph>().stations().size();
    return {.axes = {unknown_ + 1, unknown_ + 1, Demand::untimed + 1, std::max(days_.size(), 1), kMinutes},
            .by_first_axis = true,
            .table_bytes = static_cast<std::int64_t>(metro::route_table_bytes(served))};
  }

  void count(Bucket& bucket, Tally& tally) override {
    if (const Trips* trips = bucket.find<Trips>()) {
      for (const Trip& trip : trips->items) {
        const Day day = bucket.context().service_day(trip.known_time());
        if (trip.mode != Mode::metro || !days_.contains(day)) continue;
        const std::int64_t from = place_of(trip.entry_station), to = place_of(trip.exit_station);
        const auto kind = trip.entry_time != kNoTime ? Demand::entering : Demand::leaving;
        tally.add({from, to, kind, day - days_.first, (trip.known_time() - start_of(day)) / kMinute});
        if (std::abs(trip.fare) < kLargestFare)
          tally.add({from, to, Demand::fares, 0, 0}, std::llround(trip.fare * metro::kFareParts));
      }
    }
    for_each_count(bucket, "od_counts", [&](const metro::DayTrip& row) {
      const bool timed = row.entry.time != kNoTime;
      tally.add({row.entry.station, row.exit.station, timed ? Demand::counted : Demand::untimed,
                 row.day - days_.first, timed ? row.entry.time / kMinute % kMinutes : 0},
                row.passengers);
    });
  }

  void visit(Bucket& bucket) override {
    const Cells& cells = bucket.cells();
    demand_.origins.clear();
    demand_.rows.clear();
    for (const std::int64_t place : cells.first_axis()) demand_.origins.push_back(station_at(place));
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const auto place = cells.place(cell);
      demand_.rows.push_back({station_at(place[0]), station_at(place[1]), static_cast<Demand::Kind>(place[2]),
                              days_.first + place[3], place[4], cells.count(cell)});
    }
    bucket.provide(demand_);
  }

 private:
  static constexpr std::int64_t kMinutes = 2 * kDay / kMinute;  ///< a service day ends on the next date
  static constexpr double kLargestFare = 1e9;                   ///< anything more is a code for "unknown"

  std::int64_t place_of(Station station) const {
    return station == Station::none ? unknown_ : static_cast<std::int64_t>(station);
  }
  Station station_at(std::int64_t place) const {
    return place == unknown_ ? Station::none : static_cast<Station>(place);
  }

  DayRange days_;
  std::int64_t unknown_ = 0;
  OriginDemand demand_;
};

}  // namespace

std::unique_ptr<Stage> route_demand() { return std::make_unique<RouteDemand>(); }

}  // namespace fareflow::stages
