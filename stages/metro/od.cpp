#include "engine/stage.hpp"
#include "stages/metro/day_trips.hpp"
#include "stages/metro/earlier.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class Od : public TallyStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "od",
            .about = "Counts the trips between stations by service day.",
            .visits = {kCards, kCounts},
            .updates = true,
            .needs = {from_stage("trips") | from_input("od_counts")},
            .tables = {
                {"od",
                 "A row for each mode, day and pair of stations with a trip.",
                 {choice("mode", {"metro", "bus"}), date("date", "the service day"), name<Station>("origin"),
                  name<Station>("destination"), integer("trips", "observed + inferred"), integer("observed"),
                  integer("inferred", "with a station that was filled in")}}}};
  }

  TallyShape tally_shape(Context& context) override {
    days_ = context.provide(OdDays{tally_days(context, "od", "")}).days;
    if (context.reported({"taps", "trips"}).within(context.observed({"od_counts"})).size() > 0) {
      context.note("od_counts and the cards' records share days, and are added up as different riders");
    }
    const auto stations = std::ssize(context.names().all<Station>());
    return {{days_.size(), 2, stations, stations}, 2};
  }

  void count(Bucket& bucket, Tally& tally) override {
    for_each_day_trip(bucket, [&](const metro::DayTrip& trip) {
      if (trip.entry.station == Station::none || trip.exit.station == Station::none ||
          !days_.contains(trip.day))
        return;
      tally.add({trip.day - days_.first, trip.mode, trip.entry.station, trip.exit.station}, trip.passengers,
                trip.filled ? kInferred : kObserved);
    });
  }

  void count_earlier(Context& context, int first, int end, Tally& tally) override {
    const auto add = [&](Day day, const Value* row) {
      for (const int measure : {kObserved, kInferred}) {
        if (row[3 + measure] > 0)
          tally.add({day - days_.first, row[0], row[1], row[2]}, row[3 + measure], measure);
      }
    };
    for_each_earlier_row(context, "od", first, end, {"mode", "origin", "destination", "observed", "inferred"},
                         add);
  }

  void visit(Bucket& bucket) override {
    const Cells& cells = bucket.cells();
    store::Table& table = bucket.table("od");
    flows_.clear();
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const auto place = cells.place(cell);
      const Flow& flow =
          flows_.emplace_back(static_cast<Mode>(place[1]), days_.first + place[0], Station{place[2]},
                              Station{place[3]}, cells.count(cell, kObserved), cells.count(cell, kInferred));
      table.add(flow.mode, flow.day, flow.origin, flow.destination, flow.observed + flow.inferred,
                flow.observed, flow.inferred);
    }
    bucket.provide(flows_);
  }

 private:
  static constexpr int kObserved = 0;
  static constexpr int kInferred = 1;

  DayRange days_;
  Flows flows_;
};

}  // namespace

std::unique_ptr<Stage> od() { return std::make_unique<Od>(); }

}  // namespace fareflow::stages
