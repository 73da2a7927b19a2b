#include <algorithm>

#include "engine/stage.hpp"
#include "metro/trips/pairing.hpp"
#include "stages/metro/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class TripsStage : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "trips",
        .about = "Pairs each card's taps into trips.",
        .visits = {kCards},
        .needs = {from_input("taps") | from_input("trips")},
        .settings = {duration("max_trip_hours", settings_.max_trip_seconds, kHour,
                              "An entry and an exit further apart are two lone taps.")},
        .tables = {{"trips",
                    "A row for each trip, and for each tap that found no partner.",
                    {person("card"), choice("mode", {"metro", "bus"}), column::time("entry_time"),
                     name<Station>("entry_station"), column::time("exit_time"), name<Station>("exit_station"),
                     flags("inferred", {"entry_time", "entry_station", "exit_time", "exit_station"},
                           "the fields that were filled")}}}};
  }

  void visit(Bucket& bucket) override {
    const BucketRows& taps = bucket.rows("taps");
    const BucketRows& given = bucket.rows("trips");
    const input::Column time = taps["time"], fare = taps["fare"], station = taps["station"],
                        line = taps["line"], device = taps["device"], action = taps["action"],
                        mode = taps["mode"], card_type = taps["card_type"];
    const input::Column entry_time = given["entry_time"], exit_time = given["exit_time"],
                        entry = given["entry_station"], exit = given["exit_station"],
                        given_fare = given["fare"], given_line = given["line"], given_mode = given["mode"],
                        given_type = given["card_type"];
    std::int64_t repeated_taps = 0;
    std::int64_t repeated_trips = 0;
    trips_.clear();
    for (std::size_t card = 0; card < bucket.people().size(); ++card) {
      taps_.clear();
      for (std::size_t row = taps.starts[card]; row < taps.starts[card + 1]; ++row) {
        if (row > taps.starts[card] && time[row] == time[row - 1] && taps.compare(row, row - 1) == 0) {
          ++repeated_taps;
          continue;
        }
        const Action act = action.code(row, Action::entry);
        taps_.push_back({.time = time[row],
                         .fare = fare.number(row),
                         .station = station.code<Station>(row),
                         .line = line.code<Line>(row),
                         .device = device.code<Device>(row),
                         .action = act,
                         .mode = mode.code(row, act <= Action::exit ? Mode::metro : Mode::bus),
                         .card_type = card_type.code(row, CardType::unknown)});
      }
      metro::sort_taps(taps_);
      const std::size_t repeats = metro::remove_repeats(taps_, settings_);
      repeated_taps += static_cast<std::int64_t>(repeats);
      metro::pair_taps(std::span(taps_).first(taps_.size() - repeats), settings_, trips_.items);

      for (std::size_t row = given.starts[card]; row < given.starts[card + 1]; ++row) {
        if (row > given.starts[card] && given.compare(row, row - 1) == 0) {
          ++repeated_trips;
          continue;
        }
        trips_.items.push_back({.entry_time = entry_time[row],
                                .exit_time = exit_time[row],
                                .fare = given_fare.number(row),
                                .entry_station = entry.code<Station>(row),
                                .exit_station = exit.code<Station>(row),
                                .line = given_line.code<Line>(row),
                                .mode = given_mode.code(row, Mode::metro),
                                .card_type = given_type.code(row, CardType::unknown)});
      }
      if (!taps_.empty() && given.size > 0) std::ranges::stable_sort(trips_.open(), {}, &Trip::known_time);
      trips_.close();
    }
    bucket.account("taps", Outcome::ignored, "repeated", repeated_taps);
    bucket.account("trips", Outcome::ignored, "repeated", repeated_trips);
    bucket.provide(trips_);
    if (bucket.writing()) write(bucket);
  }

 private:
  void write(const Bucket& bucket) const {
    const Context& context = bucket.context();
    const DayRange period = context.job().period;
    store::Table& table = bucket.table("trips");
    for (std::size_t card = 0; card < trips_.people(); ++card) {
      for (const Trip& trip : trips_[card]) {
        if (!period.contains(context.service_day(trip.known_time()))) continue;
        table.add(card, trip.mode, trip.entry_time, trip.entry_station, trip.exit_time, trip.exit_station,
                  trip.inferred);
      }
    }
  }

  metro::PairingSettings settings_;
  std::vector<Tap> taps_;
  Trips trips_;
};

}  // namespace

std::unique_ptr<Stage> trips() { return std::make_unique<TripsStage>(); }

}  // namespace fareflow::stages
