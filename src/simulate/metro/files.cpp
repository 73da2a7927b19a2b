#include <algorithm>

#include "simulate/metro/riders.hpp"
#include "simulate/metro/survey.hpp"
#include "simulate/rows.hpp"
#include "simulate/simulation.hpp"
#include "simulate/time_order.hpp"

namespace fareflow::simulate {
namespace {

enum class Damage : std::uint8_t { lost_entry, lost_exit, blank_entry, blank_exit, duplicate, none };
constexpr double kDamageShares[] = {0.007, 0.009, 0.006, 0.006, 0.008, 0.964};
constexpr Word kDamages[] = {"lost_entry", "lost_exit", "blank_entry", "blank_exit", "duplicate", ""};
constexpr Word kActions[] = {"entry", "exit"};
constexpr Word kCardTypes[] = {"single", "stored"};
constexpr Word kRiders[] = {"commuter", "irregular", "single"};
constexpr Word kDayTypes[] = {"normal_workday", "week_start", "week_end", "weekend", "holiday"};

constexpr int kTapsPerCardDay = 3;  // at most, on a working day

constexpr const char* kMetroJob =
    R"(# Simulated metro taps, from `fareflow generate metro`. The city and its riders are invented.
output: results
calendar: CN
inputs:
  taps: taps.csv
  network: network.csv
  transfers: transfers.csv
  stations: stations.csv
  places: places.csv
  # A survey of route choice, with sampling noise. Name it here to train on it.
  # observed_routes: observed_routes.csv
# The simulation's truth, to score the results against:
# true_trips.csv, true_day_types.csv, true_land_use.csv, true_route_shares.csv
)";

struct GateTap {
  PersonId card;
  std::int32_t seconds;
  std::int32_t device;
  Station station;
  Action action;
  CardType card_type;

  std::size_t tick() const { return seconds; }
};

/// A chunk is one day of a block of cards, with its taps in order of time. Chunks go day by day.
class MetroSimulation final : public Simulation {
 public:
  // The four weeks from this Monday hold Labour Day and two Sundays that were worked.
  explicit MetroSimulation(const Options& options)
      : population_(options, {2019, 4, 15}, 28),
        blocks_(population_.people, options.chunk_rows / kTapsPerCardDay),
        rides_(city_, population_.seed),
        damages_(std::size(kDamageShares), [](std::size_t damage) { return kDamageShares[damage]; }) {}

  std::vector<TextFile> small_files() const override {
    std::vector<TextFile> files = city_.files();
    for (TextFile& file : route_files(population_, city_, rides_)) files.push_back(std::move(file));
    Rows day_types("date,label");
    for (Day day = population_.days.first; day <= population_.days.last; ++day) {
      day_types.add(format_date(day), kDayTypes[index(day_type(population_.calendar, day))]);
    }
    files.push_back({"true_day_types.csv", day_types.text()});
    files.push_back({"job.yaml", kMetroJob});
    return files;
  }

  std::vector<TextFile> large_files() const override {
    return {
        {"taps.csv", "card,time,action,station,device,card_type\n"},
        {"true_trips.csv", "card,entry_time,entry_station,exit_time,exit_station,rider,changes,damage\n"}};
  }

  std::int64_t chunks() const override { return blocks_.count() * population_.days.size(); }

  std::int64_t write_chunk(std::int64_t chunk, std::span<Rows> files) override {
    const Day day = population_.days.first + static_cast<Day>(chunk / blocks_.count());
    const auto midnight = static_cast<std::uint32_t>(start_of(day - population_.days.first));

    for (const std::int64_t person : blocks_[chunk % blocks_.count()]) {
      trips_.clear();
      add_day_of_trips(population_, city_, rides_, person, day, trips_);
      Random random(population_.seed, "gates", combine(person, day));
      for (const TrueTrip& trip : trips_) {
        const auto damage = static_cast<Damage>(damages_.draw(random));
        add_taps(trip, damage, random);
        add_true_trip(trip, midnight, damage, files[kTrueTrips]);
      }
    }
    return taps_.drain([&](const GateTap& tap) {
      files[kTaps].add(tap.card, timestamps_(midnight + tap.seconds), kActions[index(tap.action)],
                       name(tap.station), tap.device, kCardTypes[index(tap.card_type)]);
    });
  }

 private:
  enum LargeFile { kTaps, kTrueTrips };

  Word name(Station station) const { return station == Station::none ? Word() : city_.stop(station).name; }

  void add_taps(const TrueTrip& trip, Damage damage, Random& random) {
    const bool repeats_exit = random.chance(0.5);
    for (const bool exit : {false, true}) {
      if (damage == (exit ? Damage::lost_exit : Damage::lost_entry)) continue;
      const Station station = exit ? trip.destination : trip.origin;
      // A device's number is its station's prefix, then 1 for entries or 2 for exits, then the gate.
      const int device = city_.stop(station).device_prefix * 1000 + (exit ? 200 : 100) +
                         static_cast<int>(random.between(1, 12));
      GateTap tap{trip.card,
                  exit ? trip.exit_seconds : trip.entry_seconds,
                  device,
                  station,
                  exit ? Action::exit : Action::entry,
                  trip.rider == Rider::single ? CardType::single : CardType::stored};
      if (damage == (exit ? Damage::blank_exit : Damage::blank_entry)) tap.station = Station::none;
      taps_.add(tap);
      if (damage == Damage::duplicate && exit == repeats_exit) {
        tap.seconds += static_cast<std::int32_t>(random.between(0, 5));
        taps_.add(tap);
      }
    }
  }

  void add_true_trip(const TrueTrip& trip, std::uint32_t midnight, Damage damage, Rows& rows) {
    changes_.clear();
    for (const Boarding& boarding : rides_.boardings(trip.way).subspan(1)) {
      if (!changes_.empty()) changes_ += '|';
      changes_ += name(boarding.station).view();
    }
    rows.add(trip.card, timestamps_(midnight + trip.entry_seconds), name(trip.origin),
             timestamps_(midnight + trip.exit_seconds), name(trip.destination), kRiders[index(trip.rider)],
             changes_, kDamages[index(damage)]);
  }

  Population population_;
  Blocks blocks_;
  Timestamps timestamps_{population_.days};
  MetroCity city_;
  Rides rides_;
  Choice damages_;
  std::vector<TrueTrip> trips_;
  TimeOrder<GateTap> taps_;
  std::string changes_;
};

}  // namespace

std::unique_ptr<Simulation> metro_simulation(const Options& options) {
  return std::make_unique<MetroSimulation>(options);
}

}  // namespace fareflow::simulate
