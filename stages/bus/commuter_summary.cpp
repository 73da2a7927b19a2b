#include <optional>

#include <fmt/format.h>

#include "bus/commuters/frequent_stops.hpp"
#include "bus/commuters/stays.hpp"
#include "core/buckets.hpp"
#include "engine/shapes.hpp"
#include "stages/bus/products.hpp"
#include "stages/metro/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

struct CardCounts {
  std::map<std::int64_t, std::array<std::int64_t, 2>> by_taps;  ///< cards and commuters
  std::int64_t compared = 0;
  std::array<std::int64_t, 2> found{};  ///< by method
  std::int64_t agreed = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & by_taps & compared & found & agreed;
  }
};

std::int64_t taps_of(std::span<const Trip> trips, const bus::WorkingDays& days) {
  std::int64_t taps = 0;
  for (const Trip& trip : trips) {
    if (!days.days.contains(days.service.of(trip.known_time()))) continue;
    taps += trip.entry_time != kNoTime && (trip.inferred & kEntryTime) == 0;
    taps += trip.exit_time != kNoTime && (trip.inferred & kExitTime) == 0;
  }
  return taps;
}

class CommuterSummary : public ReduceStage<CardCounts> {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "commuter_summary",
            .about = "Counts the taps of each card, and compares the two ways to find commuters.",
            .visits = {kCards},
            .needs = {from_stage("commuters"), from_stage("journeys"), from_stage("trips")},
            .settings = {setting("commuters.compared_rows", compared_rows_,
                                 "About this many rows' cards are judged by both methods.")},
            .tables = {{"taps_per_card",
                        "A row for each number of taps that some card has.",
                        {integer("taps"), integer("cards"), integer("commuters")}},
                       {"commuter_methods",
                        "What each method finds in a sample of the cards.",
                        {choice("method", {"stays", "apriori"}), integer("cards"), integer("commuters"),
                         integer("agreed", "with the same home and work by both, within `place_metres`")}}}};
  }

  void begin(Context& context) override {
    const auto& [days, settings] = context.get<CommuteSearch>();
    stays_.emplace(context.get<bus::StopMap>(), days, settings);
    apriori_.emplace(context.get<bus::StopMap>(), days, settings);
    const std::int64_t rows = context.count_rows("taps") + context.count_rows("trips");
    compared_buckets_ = static_cast<double>(compared_rows_) / std::max<double>(rows, 1) * kBuckets;
  }

  void add(Bucket& bucket, CardCounts& counts) override {
    const auto& [days, settings] = bucket.context().get<CommuteSearch>();
    const Trips& trips = bucket.get<Trips>();
    const Journeys& journeys = bucket.get<Journeys>();
    const Commutes& commutes = bucket.get<Commutes>();
    const auto same = [&](const bus::Anchor& a, const bus::Anchor& b) {
      return a.station == b.station || metres(a.point, b.point) <= settings.place_metres;
    };
    for (std::size_t card = 0; card < commutes.size(); ++card) {
      const std::int64_t taps = taps_of(trips[card], days);
      if (taps == 0) continue;
      auto& [cards, commuters] = counts.by_taps[taps];
      ++cards;
      commuters += commutes[card].found();
      if (bucket.number() >= compared_buckets_) continue;
      const bus::Commute ours = stays_->find(journeys[card]), papers = apriori_->find(trips[card]);
      ++counts.compared;
      counts.found[0] += ours.found();
      counts.found[1] += papers.found();
      counts.agreed +=
          ours.found() && papers.found() && same(ours.home, papers.home) && same(ours.work, papers.work);
    }
  }

  void merge(CardCounts& into, CardCounts from) override {
    for (std::size_t i = 0; i < 2; ++i) {
      for (const auto& [taps, cards] : from.by_taps) into.by_taps[taps][i] += cards[i];
      into.found[i] += from.found[i];
    }
    into.compared += from.compared;
    into.agreed += from.agreed;
  }

  void finish(Context& context, CardCounts counts) override {
    std::int64_t cards = 0, commuters = 0;
    for (const auto& [taps, row] : counts.by_taps) {
      context.table("taps_per_card").add(taps, row[0], row[1]);
      cards += row[0];
      commuters += row[1];
    }
    for (std::size_t method = 0; method < 2; ++method)
      context.table("commuter_methods").add(method, counts.compared, counts.found[method], counts.agreed);
    context.note(fmt::format("{} of {} cards commute", commuters, cards));
  }

 private:
  std::int64_t compared_rows_ = 200'000;
  double compared_buckets_ = 0;
  std::optional<bus::StayFinder> stays_;
  std::optional<bus::FrequentStops> apriori_;
};

}  // namespace

std::unique_ptr<Stage> commuter_summary() { return std::make_unique<CommuterSummary>(); }

}  // namespace fareflow::stages
