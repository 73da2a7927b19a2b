#include <optional>

#include "bus/commuters/frequent_stops.hpp"
#include "bus/commuters/stays.hpp"
#include "stages/bus/products.hpp"
#include "stages/metro/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class Commuters : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    bus::CommuterSettings& s = settings_;
    return {
        .name = "commuters",
        .about = "Finds the cards that travel between a home and a workplace on working days.",
        .visits = {kCards},
        .needs = {from_stage("journeys"), from_stage("trips")},
        .settings =
            {choice_setting("method", s.method, {"stays", "apriori"}, "`apriori` is the paper's method."),
             setting("min_share", s.min_share,
                     "A commute shows on this share of the working days with records.", kShare),
             setting("min_days", s.min_days, "And on at least this many; by `stays`, with one journey more.",
                     kFromOne),
             setting("return_share", s.return_share, "The share for someone seen only on the way home.",
                     kShare),
             setting("place_metres", s.place_metres,
                     "A card's stops this near together can serve one place."),
             setting("min_confidence", s.min_confidence, "A less sure inferred end is no evidence.", kShare),
             duration("outbound_minutes", s.outbound_seconds, kMinute,
                      "How far a journey to work may lie from its usual time."),
             duration("return_minutes", s.return_seconds, kMinute, "The same for the way home."),
             clock_setting("homeward_from", s.homeward_from,
                           "Someone who rides one way only, and this late, is going home."),
             duration("min_stay_hours", s.min_stay_seconds, kHour, "From leaving home to leaving work."),
             duration("full_stay_hours", s.full_stay_seconds, kHour,
                      "A shorter stay counts only if it recurs on `short_stay_days`."),
             setting("short_stay_days", s.short_stay_days, "By default more than one working week has."),
             duration("period_minutes", s.period_seconds, kMinute, "Of Apriori's items.", {5, 720}),
             duration("fuzzy_minutes", s.fuzzy_seconds, kMinute,
                      "A tap this near to the next period is partly in it too.")},
        .tables = {
            {"commuters",
             "A row for each commuter.",
             {person("card"), name<Station>("home", "the stop or station used most"), name<Station>("work"),
              real("home_lat", "the middle of the stops used there"), real("home_lon"), real("work_lat"),
              real("work_lon"), column::clock("outbound_time", "usual; empty if that way is not ridden"),
              column::clock("return_time"), small("days", "working days with the commute"),
              fraction("minutes", "the usual journey")}},
            {"commuter_verdicts",
             "A row for each card that is no commuter, with the reason.",
             {person("card"), choice("verdict", bus::kVerdictNames),
              small("days", "on which its best pair of places was travelled")}}}};
  }

  void begin(Context& context) override {
    map_ = &context.get<bus::StopMap>();
    const auto worked = std::ranges::count_if(context.full_days({"taps", "trips"}),
                                              [&](Day day) { return context.calendar().is_workday(day); });
    const bus::WorkingDays days{context.service_days(), context.reported({"taps", "trips"}),
                                static_cast<int>(worked)};
    context.provide(CommuteSearch{days, settings_});
    stays_.emplace(*map_, days, settings_);
    apriori_.emplace(*map_, days, settings_);
  }

  void visit(Bucket& bucket) override {
    const Journeys& journeys = bucket.get<Journeys>();
    const Trips& trips = bucket.get<Trips>();
    commutes_.clear();
    for (std::size_t card = 0; card < journeys.people(); ++card) {
      commutes_.push_back(settings_.method == bus::CommuterMethod::stays ? stays_->find(journeys[card])
                                                                         : apriori_->find(trips[card]));
    }
    bucket.provide(commutes_);
    if (!bucket.writing()) return;

    store::Table &found = bucket.table("commuters"), &others = bucket.table("commuter_verdicts");
    for (std::size_t card = 0; card < commutes_.size(); ++card) {
      const bus::Commute& commute = commutes_[card];
      if (!commute.found()) {
        others.add(card, commute.verdict, commute.days);
        continue;
      }
      const Position home = map_->plane().position(commute.home.point);
      const Position work = map_->plane().position(commute.work.point);
      found.add(
          card, commute.home.station, commute.work.station, home.lat, home.lon, work.lat, work.lon,
          commute.outbound_time, commute.return_time, commute.days,
          commute.journey_seconds == kNoTime ? kNoNumber : rounded_to(commute.journey_seconds / 60.0, 10));
    }
  }

 private:
  bus::CommuterSettings settings_;
  const bus::StopMap* map_ = nullptr;
  std::optional<bus::StayFinder> stays_;
  std::optional<bus::FrequentStops> apriori_;
  Commutes commutes_;
};

}  // namespace

std::unique_ptr<Stage> commuters() { return std::make_unique<Commuters>(); }

}  // namespace fareflow::stages
