#include "bus/rides/expansion.hpp"
#include "stages/bus/products.hpp"
#include "stages/metro/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class BusOd : public TallyStage {
 public:
  Declaration declare() override {
    using namespace column;
    const Column days = choice("days", {"off", "working"}, "the kind of day");
    return {.name = "bus_od",
            .about = "Expands each bus line's traced rides to all its boardings, and loads its sections.",
            .visits = {kCards},
            .needs = {from_stage("trips"), from_stage("stop_groups")},
            .settings = {setting("min_confidence", min_confidence_,
                                 "A less sure ride follows the surer ones from its stop.", kShare),
                         duration("period_minutes", period_seconds_, kMinute, "The length of a period.",
                                  {5, 1440})},
            .tables = {
                {"bus_od",
                 "A row for each line, direction, kind of day and pair of stops with riders.",
                 {name<Line>("line"), name<Label>("direction"), days, integer("from_sequence"),
                  name<Station>("origin"), integer("to_sequence"), name<Station>("destination"),
                  integer("traced", "rides with a recorded or likely end"),
                  real("trips", "on all such days; they add up to the line's boardings")}},
                {"bus_loads",
                 "A row for each line, direction, kind of day, period of boarding and section with riders.",
                 {name<Line>("line"), name<Label>("direction"), days,
                  column::clock("start", "past 24:00 in the small hours"),
                  integer("sequence", "of the section's first stop"), name<Station>("from_station"),
                  name<Station>("to_station"), real("passengers", "on a mean day of that kind")}}}};
  }

  TallyShape tally_shape(Context& context) override {
    map_ = &context.get<bus::StopMap>();
    days_ = context.reported({"taps", "trips"});
    full_days_ = context.full_days({"taps", "trips"}, Mode::bus);
    for (const Day day : full_days_) ++day_counts_[context.calendar().is_workday(day)];
    periods_ =
        static_cast<int>((context.service_days().start + kDay + period_seconds_ - 1) / period_seconds_);
    std::int64_t stops = 0, hops = 0;
    for (const LineStop stop : map_->bus_stops().stops()) {
      stops = std::max<std::int64_t>(stops, map_->line((*map_)[stop].line).size());
      hops = std::max<std::int64_t>(hops, map_->after(stop).size());
    }
    // Along the third and fourth axes, 0 stands for an unknown stop. The rides of nearly empty days, which
    // are in no mean, come after the last period.
    return {{std::ssize(context.names().all<Line>()), 2, stops + 1, hops + 1, periods_ + 1}, 2, true};
  }

  void count(Bucket& bucket, Tally& tally) override {
    const Context& context = bucket.context();
    const Calendar& calendar = context.calendar();
    for (const Trip& trip : bucket.get<Trips>().items) {
      if (trip.mode != Mode::bus || trip.entry_time == kNoTime) continue;
      const Day day = context.service_day(trip.entry_time);
      const auto from = static_cast<int>(trip.entry_stop), to = static_cast<int>(trip.exit_stop);
      const bool on_line = map_->joins(trip.entry_stop, trip.exit_stop);
      const bool placed = map_->is_on_line(trip);
      const Line line = placed ? (*map_)[trip.entry_stop].line : trip.line;
      if (!days_.contains(day) || map_->line(line).size() == 0) continue;
      const Seconds period = std::ranges::binary_search(full_days_, day)
                                 ? (trip.entry_time - start_of(day)) / period_seconds_
                                 : periods_;
      const bool traced = on_line && !(trip.confidence < min_confidence_);
      tally.add({line, calendar.is_workday(day), placed ? from - map_->line(line).first + 1 : 0,
                 on_line ? to - from : 0, period},
                1, traced ? 0 : 1);
    }
  }

  void visit(Bucket& bucket) override {
    const Cells& cells = bucket.cells();
    for (std::size_t cell = 0; cell < cells.size();) {
      const auto first = cells.place(cell);
      const bus::StopRange line = map_->line(Line{first[0]});
      counts_.clear();
      for (; cell < cells.size(); ++cell) {
        const auto [number, working, stop, hops, period, unused] = cells.place(cell);
        if (number != first[0] || working != first[1]) break;
        const int from = stop == 0 ? -1 : line.first + stop - 1;
        counts_.push_back({LineStop{from}, LineStop{hops == 0 ? -1 : from + hops}, period,
                           cells.count(cell, 0), cells.count(cell, 1)});
      }
      write(bucket, line, first[1], bus::expand_rides(counts_, line, periods_ + 1));
    }
  }

 private:
  void write(const Bucket& bucket, bus::StopRange line, int working, const bus::Expansion& expansion) const {
    store::Table &od = bucket.table("bus_od"), &loads = bucket.table("bus_loads");
    for (const bus::ExpandedFlow& flow : expansion.flows) {
      const bus::StopRecord &from = (*map_)[flow.from], &to = (*map_)[flow.to];
      od.add(from.line, from.direction, working, from.sequence, from.station, to.sequence, to.station,
             flow.traced, rounded_to(flow.trips, 1000));
    }
    for (int period = 0; period < periods_ && day_counts_[working] > 0; ++period) {
      for (int stop = line.first; stop + 1 < line.end; ++stop) {
        const double load =
            rounded_to(expansion.loads[period][stop - line.first] / day_counts_[working], 1000);
        const bus::StopRecord &from = (*map_)[LineStop{stop}], &to = (*map_)[LineStop{stop + 1}];
        if (load > 0)
          loads.add(from.line, from.direction, working, period * period_seconds_, from.sequence, from.station,
                    to.station, load);
      }
    }
  }

  float min_confidence_ = 0.5;
  Seconds period_seconds_ = 2 * kHour;
  const bus::StopMap* map_ = nullptr;
  DayRange days_;
  std::vector<Day> full_days_;
  std::array<int, 2> day_counts_{};
  int periods_ = 0;
  std::vector<bus::RideCount> counts_;
};

}  // namespace

std::unique_ptr<Stage> bus_od() { return std::make_unique<BusOd>(); }

}  // namespace fareflow::stages
