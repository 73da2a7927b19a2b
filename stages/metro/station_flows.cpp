#include "metro/patterns/station_flows.hpp"

#include <fmt/format.h>

#include "stages/metro/ledger_stage.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class StationFlowsStage : public LedgerStage<metro::DayLedger> {
 public:
  StationFlowsStage() : LedgerStage("station_flows") {}

  Declaration declare() override {
    using namespace column;
    return {.name = "station_flows",
            .about = "Counts each metro station's passengers by period, and how many are inside at once.",
            .visits = {kCards, kCounts},
            .updates = true,
            .needs = {from_stage("trips") | from_input("od_counts") | from_input("station_counts"),
                      from_stage("periods"), from_stage("line_legs")},
            .settings = {duration("walk_seconds", settings_.walk_seconds, 1, "Between a gate and a platform.",
                                  {0, kHour}),
                         duration("wait_seconds", settings_.wait_seconds, 1,
                                  "For a train, where the network gives no headway.", {0, kHour}),
                         setting("peak_minutes", peak_minutes_,
                                 "The peak inside is the mean of the busiest stretch this long.", {1, 120})},
            .tables = {{"station_flows",
                        "A row for each day, station and period with passengers.",
                        {date("date"), name<Station>("station"),
                         column::clock("start", "empty for counts without a time"), column::clock("end"),
                         integer("entries", "recorded, or told by the device"), integer("exits", "likewise"),
                         integer("inferred_entries"), integer("inferred_exits"),
                         fraction("mean_inside", "observed passengers, with those who change trains"),
                         fraction("peak_inside", "empty where the input is counts")}}}};
  }

  void begin(Context& context) override {
    counted_ = context.has("od_counts") || !(context.has("taps") || context.has("trips"));
    legs_ = &context.get<metro::LineLegs>();
    settings_.peak = peak_minutes_ * kMinute;
    flows_.emplace(*legs_, context.get<metro::Periods>(), settings_);
  }

  void count(std::span<const metro::DayTrip> trips, metro::DayLedger& into) override {
    legs_->prefetch(trips);
    for (const metro::DayTrip& trip : trips) {
      if (trip.mode == Mode::metro) flows_->count(trip, into);
    }
  }

  std::string basis(const Context& context) const override {
    return fmt::format("{} {} {} {} {} {}", context.get<LegsDigest>().value, spell(flows_->periods()),
                       settings_.walk_seconds, settings_.wait_seconds, settings_.peak, counted_);
  }

  void adopt(const Context& /*context*/, metro::DayLedger& kept,
             std::span<const Station> codes) const override {
    kept.recode_rows(codes);
  }

  void finish(Context& context, metro::DayLedger ledger) override {
    flows_->ledger = std::move(ledger);
    if (context.writing()) write(context);
    context.provide(std::move(*flows_));
  }

 private:
  void write(Context& context) const {
    const metro::Periods& periods = flows_->periods();
    store::Table& table = context.table("station_flows");
    for (const Day day : flows_->ledger.days()) {
      for (std::int32_t code = 0; code < std::ssize(context.names().all<Station>()); ++code) {
        for (int next = 0; const metro::StationFlow& flow : flows_->flows(day, Station{code})) {
          const int period = next++;
          if (flow.entries + flow.exits + flow.inferred_entries + flow.inferred_exits == 0 &&
              !(flow.mean_inside > 0))
            continue;
          const bool timed = period < periods.count();
          table.add(day, Station{code}, timed ? periods.start(period) : kMissing,
                    timed ? periods.end(period) : kMissing, flow.entries, flow.exits, flow.inferred_entries,
                    flow.inferred_exits, flow.mean_inside, counted_ ? kNoNumber : flow.peak_inside);
        }
      }
    }
  }

  metro::StaySettings settings_;
  int peak_minutes_ = settings_.peak / kMinute;
  bool counted_ = false;  ///< the input is counts, which tell no moments
  const metro::LineLegs* legs_ = nullptr;
  std::optional<metro::StationFlows> flows_;
};

}  // namespace

std::unique_ptr<Stage> station_flows() { return std::make_unique<StationFlowsStage>(); }

}  // namespace fareflow::stages
