// The metro's trips between stations for the report, and what tells how many people made them.
#include <algorithm>
#include <numeric>

#include "stages/metro/earlier.hpp"
#include "stages/metro/products.hpp"
#include "stages/report/headcounts.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

Headcounts station_pairs(const Context& context) {
  return Headcounts(context.names().count<Station>(), context.names().count<Station>());
}

class ReportCards : public HeadcountStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_cards",
            .about = "Counts the cards that ride between two metro stations.",
            .visits = {kCards},
            .needs = {from_stage("trips")},
            .tables = {{"report_cards",
                        "A row for each pair of stations with a card's trip.",
                        {name<Station>("origin"), name<Station>("destination"), integer("trips"),
                         integer("cards")}}}};
  }

  Headcounts start(Context& context) override { return station_pairs(context); }

  void add(Bucket& bucket, Headcounts& counts) override {
    const Context& context = bucket.context();
    const DayRange period = context.job().period;
    counts.for_each_of(bucket.get<Trips>(), [&](const Trip& trip) {
      if (trip.mode == Mode::metro && trip.entry_station != Station::none &&
          trip.exit_station != Station::none && period.contains(context.service_day(trip.known_time())))
        counts.add(index(trip.entry_station), index(trip.exit_station));
    });
  }

  void write(Context& context, const Headcounts::Entry& pair) override {
    context.table("report_cards").add(pair.row, pair.column, pair.amount, pair.people);
  }
};

/// Without cards to count, the people of a pair are the trips of its busiest day.
class ReportOd : public ReduceStage<Headcounts> {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_od",
            .about = "Sums the trips between the busiest metro stations over all days.",
            .visits = {"od"},
            .updates = true,
            .needs = {from_stage("od")},
            .settings = {setting("stations", stations_, "How many of the busiest.", {2, 300})},
            .tables = {{"report_od",
                        "A row for each pair of those stations with a trip.",
                        {name<Station>("origin"), name<Station>("destination"), integer("trips"),
                         integer("peak", "the most on one day")}}}};
  }

  void begin(Context& context) override {
    changed_ = context.job().update ? context.changed_days() : context.job().period;
    if (!context.job().update) return;
    if (auto bytes = find_earlier_counts(context, "report_od", ""))
      kept_ = from_bytes<Sums>(std::move(*bytes));
    if (kept_ &&
        (kept_->days.within(changed_).size() > 0 || kept_->days.within(context.job().period) != kept_->days))
      kept_.reset();
  }

  Headcounts start(Context& context) override { return station_pairs(context); }

  void add(Bucket& bucket, Headcounts& counts) override {
    for (const Flow& flow : bucket.get<Flows>()) {
      if (flow.mode == Mode::metro && changed_.contains(flow.day))
        add_day(counts, index(flow.origin), index(flow.destination), flow.observed + flow.inferred);
    }
  }

  void merge(Headcounts& into, Headcounts from) override {
    for (const Headcounts::Entry& pair : from.entries()) into.add_overlapping(pair);
  }

  void finish(Context& context, Headcounts total) override {
    if (kept_) {
      add_kept(context, total);
    } else if (context.job().update) {
      add_unchanged_days(context, total);
    }
    const Sums sums{context.get<OdDays>().days, total.entries()};
    keep_counts(context, to_bytes(sums), "");
    const std::vector<Headcounts::Entry>& pairs = sums.pairs;
    std::vector<std::int64_t> trips(context.names().count<Station>());
    for (const Headcounts::Entry& pair : pairs) {
      trips[pair.row] += pair.amount;
      trips[pair.column] += pair.amount;
    }
    std::vector<std::size_t> order(trips.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t station) { return trips[station]; });
    std::vector<bool> busy(trips.size());
    for (const std::size_t station : std::span(order).first(std::min(order.size(), stations_)))
      busy[station] = true;

    store::Table& table = context.table("report_od");
    for (const Headcounts::Entry& pair : pairs) {
      if (busy[pair.row] && busy[pair.column]) table.add(pair.row, pair.column, pair.amount, pair.people);
    }
  }

 private:
  /// Spares a later update the scan of the earlier `od`, unless it changes those days: a peak cannot be
  /// undone.
  struct Sums {
    DayRange days;
    std::vector<Headcounts::Entry> pairs;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive & days.first & days.last & pairs;
    }
  };

  void add_kept(const Context& context, Headcounts& total) const {
    const std::vector<Station> codes = station_codes(context, store::Results(context.job().previous));
    for (const auto& [origin, destination, trips, peak] : kept_->pairs) {
      total.add_overlapping({static_cast<std::int32_t>(codes[origin]),
                             static_cast<std::int32_t>(codes[destination]), trips, peak});
    }
  }

  static void add_day(Headcounts& counts, Value origin, Value destination, std::int64_t trips) {
    counts.add_overlapping(
        {static_cast<std::int32_t>(origin), static_cast<std::int32_t>(destination), trips, trips});
  }

  void add_unchanged_days(Context& context, Headcounts& total) {
    constexpr int kTasks = 4;
    const auto read = [&](int task) {
      Headcounts counts = station_pairs(context);
      const auto add_row = [&](Day day, const Value* row) {
        if (static_cast<Mode>(row[0]) == Mode::metro && !changed_.contains(day))
          add_day(counts, row[1], row[2], row[3]);
      };
      for_each_earlier_row(context, "od", kBuckets * task / kTasks, kBuckets * (task + 1) / kTasks,
                           {"mode", "origin", "destination", "trips"}, add_row);
      return counts;
    };
    for (Headcounts& counts : spread(context, kTasks, read)) merge(total, std::move(counts));
  }

  std::size_t stations_ = 120;
  std::optional<Sums> kept_;
  DayRange changed_;  ///< the days that come from this run's `od`
};

}  // namespace

std::unique_ptr<Stage> report_cards() { return std::make_unique<ReportCards>(); }
std::unique_ptr<Stage> report_od() { return std::make_unique<ReportOd>(); }

}  // namespace fareflow::stages
