#include <bit>
#include <optional>

#include "engine/models.hpp"
#include "engine/stage.hpp"
#include "metro/trips/packed_rides.hpp"
#include "stages/bus/products.hpp"
#include "stages/metro/earlier_fit.hpp"
#include "stages/metro/trip_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

constexpr std::uint8_t kStations = kEntryStation | kExitStation;

/// Input rows that were repaired. None counts twice.
struct Repairs {
  std::int64_t from_device = 0;
  std::int64_t blank = 0;
  std::int64_t lone = 0;
  std::int64_t ready_made = 0;
  std::int64_t placed = 0;

  void count(const Trip& recorded, const Trip& repaired) {
    // A boarding without an exit is no fault, so inferring the exit repairs nothing.
    if (recorded.mode == Mode::bus) {
      placed += std::popcount(recorded.inferred);
      return;
    }
    if ((recorded.flags & kReadyMade) != 0) {
      ++ready_made;
      return;
    }
    const auto count_tap = [&](Seconds time, Inferred station, Seconds partner_time) {
      if (time == kNoTime) return;
      if ((recorded.inferred & station) != 0) {
        ++from_device;
      } else if ((repaired.inferred & station) != 0) {
        ++blank;
      } else if (partner_time == kNoTime) {
        ++lone;
      }
    };
    count_tap(recorded.entry_time, kEntryStation, recorded.exit_time);
    count_tap(recorded.exit_time, kExitStation, recorded.entry_time);
  }
};

class TripsStage : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "trips",
        .about = "Fills the missing stations and times of the paired trips, and where bus rides end.",
        .visits = {kCards},
        .updates = true,
        .needs = {from_stage("pairing"), from_stage("repair")},
        .uses = {from_stage("alighting")},
        .tables = {
            {"trips",
             "A row for each trip, and for each tap that found no partner.",
             {person("card"), choice("mode", {"metro", "bus"}), column::time("entry_time"),
              name<Station>("entry_station"), column::time("exit_time"), name<Station>("exit_station"),
              flags("inferred", {"entry_time", "entry_station", "exit_time", "exit_station"},
                    "the fields that were filled"),
              fraction("confidence",
                       "the chance that the filled stations are right, or for a bus near; empty if none is"),
              flags("flags", {"same_station", "outside_service", "shared_id", "odd_duration", "companion",
                              "continued"}),
              name<Line>("line", "as the taps give it, or for a bus as it was inferred"),
              choice("card_type", {"single", "stored"}), name<Label>("direction", "of a bus"),
              choice("entry_by", {"tap", "position", "vehicle"}, "what told a bus ride's first stop"),
              choice("exit_by", {"tap", "transfer", "next_boarding", "first_boarding", "other_days", "crowd"},
                     "and its last")}},
            {kCardRides,
             "Each card's rides as they were recorded, packed.",
             {person("card"), text("bytes")}}}};
  }

  void begin(Context& context) override {
    if (const auto* tracing = context.find<TracingPlan>()) {
      map_ = &context.get<bus::StopMap>();
      tracer_.emplace(*map_, tracing->model, tracing->settings);
    }
    const RepairPlan& plan = context.get<RepairPlan>();
    repairer_.emplace(plan.model, plan.settings, context.service_days(), plan.slice);
    if (plan.earlier_fit.empty())
      return save_model(context, stored_here(context.observed({"taps", "trips"})));
    const StoredDays stored =
        carry_over(context.job(), plan.earlier_fit, load_model<StoredDays>(plan.earlier_fit, "trips"));
    save_model(context, stored);
    fitted_.emplace(context, stored, context.service_days());
  }

  void visit(Bucket& bucket) override {
    const PairedTrips& paired = bucket.get<PairedTrips>();
    trips_.clear();
    for (std::size_t card = 0; card < paired.people(); ++card) {
      trips_.items.insert(trips_.items.end(), paired[card].begin(), paired[card].end());
      if (!fitted_) {
        repairer_->repair(trips_.open());
      } else if (repairer_->has_work(paired[card])) {
        repairer_->repair(trips_.open(), fitted_->of(bucket, card));
      }
      if (tracer_) tracer_->complete(trips_.open());
      trips_.close();
    }
    bucket.provide(trips_);
    if (!bucket.writing()) return;
    write(bucket);
    if (!fitted_) keep_rides(bucket, paired);
    account(bucket, paired);
  }

 private:
  void write(const Bucket& bucket) const {
    const Context& context = bucket.context();
    const DayRange period = context.job().period;
    store::Table& table = bucket.table("trips");
    for (std::size_t card = 0; card < trips_.people(); ++card) {
      for (const Trip& trip : trips_[card]) {
        if (!period.contains(context.service_day(trip.known_time()))) continue;
        const bool on_line = map_ != nullptr && map_->is_on_line(trip);
        const bus::StopRecord* stop = on_line ? &(*map_)[trip.entry_stop] : nullptr;
        const bool own_line = stop != nullptr && (trip.line == Line::none || trip.line == stop->line);
        table.add(card, trip.mode, trip.entry_time, trip.entry_station, trip.exit_time, trip.exit_station,
                  trip.inferred, (trip.inferred & kStations) != 0 ? trip.confidence : kNoNumber,
                  trip.flags & ~kReadyMade, own_line ? stop->line : trip.line,
                  trip.card_type == CardType::unknown ? -1 : static_cast<int>(trip.card_type),
                  own_line ? stop->direction : Label::none, static_cast<int>(trip.placing) - 1,
                  static_cast<int>(trip.alighting) - 1);
      }
    }
  }

  void keep_rides(const Bucket& bucket, const PairedTrips& paired) {
    const ServiceDays days = bucket.context().service_days();
    store::Table& table = bucket.table(kCardRides);
    for (std::size_t card = 0; card < paired.people(); ++card) {
      rides_.clear();
      metro::append_rides(paired[card], days, rides_);
      if (const std::string_view bytes = metro::pack_rides(rides_, packed_); !bytes.empty())
        table.add(card, bytes);
    }
  }

  void account(const Bucket& bucket, const PairedTrips& paired) const {
    Repairs repairs;
    for (std::size_t i = 0; i < trips_.items.size(); ++i) {
      if (trips_.items[i].inferred != 0) repairs.count(paired.items[i], trips_.items[i]);
    }
    bucket.account("taps", Outcome::repaired, "blank station told by its device", repairs.from_device);
    bucket.account("taps", Outcome::repaired, "blank station filled", repairs.blank);
    bucket.account("taps", Outcome::repaired, "lone tap whose other end was filled", repairs.lone);
    bucket.account("taps", Outcome::repaired, "bus stop told by its position or vehicle", repairs.placed);
    bucket.account("trips", Outcome::repaired, "missing field filled", repairs.ready_made);
  }

  std::optional<metro::Repairer> repairer_;
  std::optional<FittedRides> fitted_;
  const bus::StopMap* map_ = nullptr;
  std::optional<bus::Tracer> tracer_;
  Trips trips_;
  std::vector<metro::Ride> rides_;
  std::string packed_;
};

}  // namespace

std::unique_ptr<Stage> trips() { return std::make_unique<TripsStage>(); }

}  // namespace fareflow::stages
