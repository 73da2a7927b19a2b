#include <fmt/format.h>

#include "engine/shapes.hpp"
#include "learn/apriori.hpp"
#include "metro/patterns/trip_items.hpp"
#include "stages/metro/day_products.hpp"
#include "stages/metro/earlier.hpp"
#include "stages/metro/stored_days.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

struct Kept {
  Apriori miner;
  std::vector<StoredDays> stored;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & miner & stored;
  }
};

/// A reduction for each round of Apriori. Baskets are far smaller than taps, so while they fit they are held,
/// and the later rounds need no pass over the buckets.
class Itemsets : public Stage {
 public:
  Shape shape() const override { return Shape::reduce; }

  Declaration declare() override {
    using namespace column;
    return {
        .name = "itemsets",
        .about = "Finds the trips that many cards make, alone and together on one day (Apriori).",
        .visits = {kCards},
        .updates = true,
        .needs = {from_stage("baskets")},
        .settings =
            {setting("min_support", settings_.min_support,
                     "The least share of all cards' days; 0 leaves it to max_frequent.", kShare),
             setting("max_frequent", settings_.max_frequent,
                     "Without min_support: no more single trips than this are frequent, and no more pairs.",
                     kFromOne),
             setting("min_card_days", settings_.min_baskets, "Rarer sets are never listed.", kPositive),
             setting("max_size", settings_.max_size, "The most trips in a set; 0 for no limit."),
             setting("margin", settings_.margin,
                     "Counts are kept down to this share below the support, so that updates seldom rescan.",
                     {0, 0.9})},
        .tables = {{"itemsets",
                    "A row for each trip of each frequent set; the commonest sets first.",
                    {integer("itemset"), small("size"), column::clock("start"), column::clock("end"),
                     name<Station>("origin"), name<Station>("destination"),
                     real("card_days", "with all its trips, each to its least degree"),
                     real("support", "as a share of all cards' days")}}}};
  }

  void begin(Context& context) override {
    periods_ = context.get<metro::Periods>();
    basis_ = spell_fuzzy(periods_);
    // max_frequent bounds the candidates by itself, so that the defaults are never refused.
    if (settings_.min_support > 0) settings_.max_frequent = 0;
    settings_.memory_bytes =
        std::max(context.job().memory_per_rank / 2, settings_.min_support > 0 ? 0 : settings_.memory_bytes);
    adjusting_ = context.job().update;
    if (adjusting_) load_earlier(context);
    start_round(adjusting_ ? kept_.miner.kept() : kept_.miner.next(settings_));
  }

  void take(Bucket& bucket) override {
    const Baskets& baskets = bucket.get<CardBaskets>().baskets;
    if (!holding_) return counter_->add(baskets);
    if (held_.empty() || !held_.back().has_room_for(baskets)) held_.emplace_back().reserve(kHeldItems);
    held_.back().append(baskets);
    held_bytes_ += baskets.bytes();  // the room that is reserved takes no memory until then
    if (held_bytes_ <= bucket.context().job().memory_per_rank / 8) return;
    count_held();
    let_go();
  }

  bool conclude(Context& context) override {
    count_held();
    if (std::ranges::count(context.gather(holding_ ? "" : "full"), "full") > 0) let_go();
    while (true) {
      finish_round(context);
      start_round(kept_.miner.next(settings_));
      if (candidates_.empty()) break;
      if (!holding_) return true;
      count_held();
    }
    let_go();
    if (context.job().update) {
      context.note(rescans_ == 0
                       ? "the border has not moved: the kept counts were enough"
                       : fmt::format("the border has moved: {} scans of the stored days", rescans_));
    }
    write(context);
    context.provide(std::move(kept_.miner));
    return false;
  }

 private:
  static constexpr std::size_t kHeldItems = 1 << 20;  ///< in a batch: enough for huge pages

  void count_held() {
    for (const Baskets& baskets : held_) counter_->add(baskets);
  }

  void let_go() {
    holding_ = false;
    held_ = std::vector<Baskets>();
  }

  void load_earlier(const Context& context) {
    kept_ = from_bytes<Kept>(earlier_counts(context, "itemsets", basis_));
    const std::vector<Station> codes = station_codes(context, store::Results(context.job().previous));
    kept_.miner.recode([&](Item item) {
      const auto [origin, destination, period] = metro::TripItem::of(item);
      return metro::TripItem{codes[index(origin)], codes[index(destination)], period}.code();
    });
    dropped_ = drop_days(context.job(), kept_.stored);
  }

  void start_round(Candidates candidates) {
    candidates_ = std::move(candidates);
    counter_.emplace(candidates_);
  }

  /// Each of the days' baskets goes to the counter of one rank.
  void rescan(Context& context, const StoredDays& stored) {
    constexpr int kBucketsPerTask = 4;
    StoredTrips trips(context, stored);
    Baskets baskets;
    const auto add_card = [&](std::string_view /*card*/, std::span<const Trip> its_trips) {
      add_card_baskets(its_trips, {stored.days.front(), stored.days.back()}, periods_, baskets);
    };
    context.spread(kBuckets / kBucketsPerTask, [&](std::size_t task) {
      baskets.clear();
      trips.for_each_card(task * kBucketsPerTask, (task + 1) * kBucketsPerTask, add_card);
      counter_->add(baskets);
      return std::string();
    });
  }

  /// Adds the stored days' baskets to the counter, and sums it over all ranks.
  ItemsetCounts total_with(Context& context, const std::vector<StoredDays>& all_stored) {
    for (const StoredDays& stored : all_stored) rescan(context, stored);
    ItemsetCounts counts = counter_->counts();
    counter_.reset();
    return engine::reduce(context, std::move(counts),
                          [](ItemsetCounts& into, const ItemsetCounts& from) { into.add(from); });
  }

  void finish_round(Context& context) {
    if (!std::exchange(adjusting_, false)) {
      kept_.miner.record(candidates_, total_with(context, kept_.stored));
      ++rescans_;
      return;
    }
    kept_.miner.adjust(total_with(context, {}), 1);
    counter_.emplace(candidates_);
    kept_.miner.adjust(total_with(context, dropped_), -1);
  }

  void write(Context& context) {
    kept_.stored.push_back(stored_here(context.reported({"taps", "trips"})));
    keep_counts(context, to_bytes(kept_), basis_);

    std::vector<FrequentSet> sets = kept_.miner.frequent(settings_);
    if (periods_.fuzziness > 0)
      std::erase_if(sets, [](const FrequentSet& set) { return metro::repeats_a_trip(set.items); });
    std::ranges::stable_sort(sets, std::greater(), &FrequentSet::count);
    store::Table& table = context.table("itemsets");
    for (std::size_t number = 0; number < sets.size(); ++number) {
      const double card_days = static_cast<double>(sets[number].count) / kFullDegree;
      for (const Item item : sets[number].items) {
        const auto [origin, destination, period] = metro::TripItem::of(item);
        table.add(number, sets[number].items.size(), periods_.start(period), periods_.end(period), origin,
                  destination, card_days, card_days / kept_.miner.baskets());
      }
    }
  }

  AprioriSettings settings_{.min_baskets = 10, .max_frequent = 1000, .max_size = 3, .margin = 0.2};
  metro::Periods periods_;
  std::string basis_;
  Kept kept_;
  std::vector<StoredDays> dropped_;

  bool adjusting_ = false;  ///< an update's first round, which counts what is kept
  int rescans_ = 0;
  Candidates candidates_;
  std::optional<ItemsetCounter> counter_;

  bool holding_ = true;
  std::vector<Baskets> held_;
  std::int64_t held_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Stage> itemsets() { return std::make_unique<Itemsets>(); }

}  // namespace fareflow::stages
