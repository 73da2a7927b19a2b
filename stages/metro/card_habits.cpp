#include <map>

#include "core/archive.hpp"
#include "engine/carry.hpp"
#include "engine/stage.hpp"
#include "metro/patterns/habits.hpp"
#include "stages/metro/day_products.hpp"
#include "stages/metro/earlier.hpp"
#include "stages/metro/stored_days.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

constexpr DayRange kAllDays{std::numeric_limits<Day>::min(), std::numeric_limits<Day>::max()};

class CardHabits : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "card_habits",
            .about = "Finds the trips that each card makes on many of its days.",
            .visits = {kCards},
            .updates = true,
            .needs = {from_stage("baskets")},
            .settings = {setting("min_days", settings_.min_days, "A habit shows on at least this many days.",
                                 kPositive),
                         setting("min_share", settings_.min_share,
                                 "And on this share of the days on which the card travels.", kShare)},
            .tables = {{"card_habits",
                        "A row for each card and habitual pair of stations with its period.",
                        {person("card"), column::clock("start"), column::clock("end"),
                         name<Station>("origin"), name<Station>("destination"),
                         fraction("days", "a trip near the period's edge counts in part"),
                         fraction("share", "of the card's days")}},
                       {kCarriedCards, "Each card's counts, packed.", {person("card"), text("bytes")}}}};
  }

  void begin(Context& context) override {
    periods_ = context.get<metro::Periods>();
    const std::string basis = spell_fuzzy(periods_);
    std::vector<StoredDays> stored;
    if (context.job().update) {
      stored = from_bytes<std::vector<StoredDays>>(earlier_counts(context, "card_habits", basis));
      for (StoredDays& days : drop_days(context.job(), stored))
        dropped_.emplace_back(context, std::move(days));
      codes_ = station_codes(context, store::Results(context.job().previous));
    }
    stored.push_back(stored_here(context.reported({"taps", "trips"})));
    keep_counts(context, to_bytes(stored), basis);
  }

  void visit(Bucket& bucket) override {
    const auto& [baskets, starts] = bucket.get<CardBaskets>();
    const Trips& trips = bucket.get<Trips>();
    const BucketRows* carried = bucket.context().job().update ? &bucket.rows(kCarriedCards) : nullptr;
    const input::Column bytes = carried != nullptr ? (*carried)["bytes"] : input::Column(nullptr, nullptr);
    store::Table& habits = bucket.table("card_habits");
    store::Table& kept = bucket.table(kCarriedCards);
    const auto gone = dropped_trips(bucket);
    for (std::size_t card = 0; card < trips.people(); ++card) {
      const bool known = carried != nullptr && carried->starts[card] < carried->starts[card + 1];
      counts_.start(known ? bytes.text(carried->starts[card]) : "", codes_);
      if (std::ranges::all_of(trips[card], &Trip::personal)) {
        counts_.add(baskets, starts[card], starts[card + 1]);
      } else {
        count_personal(trips[card], bucket.context().job().period, 1);
      }
      for (auto [run, end] = gone.equal_range(card); run != end; ++run)
        count_personal(run->second, kAllDays, -1);

      for (const auto& [trip, days, share] : counts_.habits(settings_)) {
        habits.add(card, periods_.start(trip.period), periods_.end(trip.period), trip.origin,
                   trip.destination, days, share);
      }
      if (const std::string_view packed = counts_.packed(); !packed.empty()) kept.add(card, packed);
    }
  }

 private:
  /// The stored trips of the days that an update drops: by card, and from each earlier run.
  std::multimap<std::size_t, std::vector<Trip>> dropped_trips(const Bucket& bucket) {
    std::multimap<std::size_t, std::vector<Trip>> gone;
    const auto note = [&](std::string_view id, std::span<const Trip> trips) {
      if (const auto card = bucket.people().find(id))
        gone.emplace(*card, std::vector(trips.begin(), trips.end()));
    };
    for (StoredTrips& stored : dropped_) stored.for_each_card(bucket, note);
    return gone;
  }

  void count_personal(std::span<const Trip> trips, DayRange days, int sign) {
    personal_.clear();
    std::ranges::copy_if(trips, std::back_inserter(personal_), &Trip::personal);
    baskets_.clear();
    add_card_baskets(personal_, days, periods_, baskets_);
    counts_.add(baskets_, 0, baskets_.size(), sign);
  }

  metro::HabitSettings settings_;
  metro::Periods periods_;
  std::vector<Station> codes_;
  std::vector<StoredTrips> dropped_;

  metro::HabitCounts counts_;
  std::vector<Trip> personal_;
  Baskets baskets_;
};

}  // namespace

std::unique_ptr<Stage> card_habits() { return std::make_unique<CardHabits>(); }

}  // namespace fareflow::stages
