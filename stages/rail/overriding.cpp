#include "rail/overriding.hpp"

#include "engine/stage.hpp"
#include "stages/rail/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

enum Measure { kTicketed, kAtRisk, kSeenThere, kMeasures };

class Overriding : public TallyStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "overriding",
        .about =
            "Counts the passengers who may ride on past their ticket at peaks, to their home or native city.",
        .visits = {kPassengers},
        .needs = {from_stage("residence"), from_stage("train_runs")},
        .settings = {choice_setting("days", chosen_days_, {"peaks", "all"},
                                    "Peaks are the holidays with their bridge days and the winter vacation; "
                                    "without any, Friday to Sunday."),
                     duration("onward_hours", onward_seconds_, kHour,
                              "Someone whose next ticket carries on this soon is no risk.")},
        .tables = {
            {"overriding",
             "A row for each date, train and section that someone may ride without a ticket.",
             {date("date", "on which the train set out"), name<Train>("train"),
              name<RailStation>("from_station"), name<RailStation>("to_station"), integer("seats"),
              integer("ticketed"), integer("at_risk"),
              integer("seen_there", "of those at risk: their next ticket leaves from the farther city"),
              real("load", "ticketed and at risk, over seats")}}}};
  }

  void begin(Context& context) override {
    timetable_ = &context.get<rail::Timetable>();
    days_ = context.reported({"tickets"});
    const auto& railway = context.get<rail::Context>();
    for (Day day = days_.first; day <= days_.last; ++day)
      peaks_.push_back(chosen_days_ == Days::all || railway.on(day).tide != 0);
    if (std::ranges::count(peaks_, true) > 0) return;
    for (Day day = days_.first; day <= days_.last; ++day) peaks_[day - days_.first] = weekday_of(day) >= 4;
  }

  TallyShape tally_shape(Context& /*context*/) override {
    return {{days_.size(), std::ssize(timetable_->calls())}, kMeasures};
  }

  void count(Bucket& bucket, Tally& tally) override {
    const Histories& histories = bucket.get<Histories>();
    const Residences& homes = bucket.get<Residences>();
    const auto& railway = bucket.context().get<rail::Context>();
    for (std::size_t person = 0; person < homes.people(); ++person) {
      const std::span<const Ticket> tickets = histories.tickets[person];
      const rail::Residence* home = homes[person].data();
      for (const Ticket& ticket : tickets) {
        const std::optional<int> call = timetable_->call_of(ticket);
        if (!call) continue;
        const Day day = day_of(ticket.departure) - timetable_->calls()[*call].day;
        if (!days_.contains(day) || !peaks_[day - days_.first]) continue;
        while (home->year < railway.year_at(ticket.departure)) ++home;
        const auto ride = timetable_->ride(ticket, &ticket == &tickets.back() ? nullptr : &ticket + 1,
                                           home->city, histories.passengers[person].native, onward_seconds_);
        if (!ride) continue;
        for (int section = ride->boards; section < ride->may_reach; ++section) {
          tally.add({day - days_.first, section}, 1, section < ride->alights ? kTicketed : kAtRisk);
          if (section >= ride->alights && ride->seen_there)
            tally.add({day - days_.first, section}, 1, kSeenThere);
        }
      }
    }
  }

  void visit(Bucket& bucket) override {
    const Cells& cells = bucket.cells();
    store::Table& table = bucket.table("overriding");
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const std::int64_t ticketed = cells.count(cell, kTicketed), at_risk = cells.count(cell, kAtRisk);
      if (at_risk == 0) continue;
      const auto place = cells.place(cell);
      const rail::Call &from = timetable_->calls()[place[1]], &to = timetable_->calls()[place[1] + 1];
      table.add(days_.first + place[0], from.train, from.station, to.station, from.seats, ticketed, at_risk,
                cells.count(cell, kSeenThere), share_of(ticketed + at_risk, std::max<Value>(from.seats, 0)));
    }
  }

 private:
  enum class Days { peaks, all };

  Days chosen_days_ = Days::peaks;
  Seconds onward_seconds_ = 12 * kHour;
  const rail::Timetable* timetable_ = nullptr;
  DayRange days_;
  std::vector<bool> peaks_;  ///< by day
};

}  // namespace

std::unique_ptr<Stage> overriding() { return std::make_unique<Overriding>(); }

}  // namespace fareflow::stages
