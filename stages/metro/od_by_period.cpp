#include "engine/stage.hpp"
#include "stages/metro/day_products.hpp"
#include "stages/metro/day_trips.hpp"
#include "stages/metro/earlier.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class OdByPeriod : public TallyStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "od_by_period",
            .about = "Counts the trips between stations by day and period of entry.",
            .visits = {kCards, kCounts},
            .updates = true,
            .needs = {from_stage("trips") | from_input("od_counts"), from_stage("periods")},
            .tables = {{"od_by_period",
                        "A row for each mode, day, period and pair of stations with a trip.",
                        {choice("mode", {"metro", "bus"}), date("date"),
                         column::clock("start", "empty for counts without a time"), column::clock("end"),
                         name<Station>("origin"), name<Station>("destination"), integer("observed"),
                         integer("inferred", "with a station that was filled in")}}}};
  }

  TallyShape tally_shape(Context& context) override {
    periods_ = context.get<metro::Periods>();
    days_ = tally_days(context, "od_by_period", spell(periods_));
    const auto stations = std::ssize(context.names().all<Station>());
    return {{days_.size(), periods_.count() + 1, stations, stations, 2}, 2};
  }

  void count(Bucket& bucket, Tally& tally) override {
    for_each_day_trip(bucket, [&](const metro::DayTrip& trip) {
      if (trip.entry.station == Station::none || trip.exit.station == Station::none ||
          !days_.contains(trip.day))
        return;
      tally.add(
          {trip.day - days_.first, period_of(trip.entry.time != kNoTime ? trip.entry.time : trip.exit.time),
           trip.entry.station, trip.exit.station, trip.mode},
          trip.passengers, trip.filled ? 1 : 0);
    });
  }

  void count_earlier(Context& context, int first, int end, Tally& tally) override {
    const auto add = [&](Day day, const Value* row) {
      for (const int measure : {0, 1}) {
        if (row[4 + measure] > 0)
          tally.add({day - days_.first, period_of(row[0]), row[1], row[2], row[3]}, row[4 + measure],
                    measure);
      }
    };
    for_each_earlier_row(context, "od_by_period", first, end,
                         {"start", "origin", "destination", "mode", "observed", "inferred"}, add);
  }

  void visit(Bucket& bucket) override {
    const Cells& cells = bucket.cells();
    store::Table& table = bucket.table("od_by_period");
    const int untimed = periods_.count();
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const auto place = cells.place(cell);
      const int period = place[1];
      table.add(place[4], days_.first + place[0], period == untimed ? kMissing : periods_.start(period),
                period == untimed ? kMissing : periods_.end(period), place[2], place[3], cells.count(cell, 0),
                cells.count(cell, 1));
    }
  }

 private:
  int period_of(Seconds time) const { return time == kNoTime ? periods_.count() : periods_.of(time); }

  metro::Periods periods_;
  DayRange days_;
};

}  // namespace

std::unique_ptr<Stage> od_by_period() { return std::make_unique<OdByPeriod>(); }

}  // namespace fareflow::stages
