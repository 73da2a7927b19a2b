#include "simulate/bus/riders.hpp"
#include "simulate/time_order.hpp"

namespace fareflow::simulate {
namespace {

constexpr int kBoardingsPerCardDay = 2;  // at most, on a working day

constexpr const char* kBusJob =
    R"(# Simulated bus boardings, from `fareflow generate bus`. The town and its riders are invented.
output: results
calendar: CN
inputs:
  taps: taps.csv
  bus_stops: bus_stops.csv
  roads: roads.csv
# The simulation's truth, to score the results against: true_alightings.csv, true_commuters.csv
)";

struct CardRide {
  PersonId card;
  BusRide ride;

  std::size_t tick() const { return ride.seconds; }
};

/// A chunk is one day of a block of cards, with its taps in order of time. Chunks go day by day.
class BusSimulation final : public Simulation {
 public:
  explicit BusSimulation(const Options& options)
      : population_(options, {2019, 3, 4}, 7),
        blocks_(population_.people, options.chunk_rows / kBoardingsPerCardDay) {}

  std::vector<TextFile> small_files() const override {
    std::vector<TextFile> files = town_.files();
    files.push_back({"job.yaml", kBusJob});
    return files;
  }

  std::vector<TextFile> large_files() const override {
    return {{"taps.csv", "card,time,action,station,line,direction\n"},
            {"true_alightings.csv", "card,time,station,lat,lon\n"},
            {"true_commuters.csv", "card,kind,home_lat,home_lon,work_lat,work_lon\n"}};
  }

  std::int64_t chunks() const override { return blocks_.count() * population_.days.size(); }

  std::int64_t write_chunk(std::int64_t chunk, std::span<Rows> files) override {
    const auto day = static_cast<Day>(chunk / blocks_.count());
    for (const std::int64_t person : blocks_[chunk % blocks_.count()]) {
      const BusRider rider(population_, town_, person);
      if (day == 0 && rider.kind != BusRider::occasional) {
        files[kCommuters].add(population_.id(person), Word(rider.kind == BusRider::day ? "day" : "shift"),
                              town_.position(rider.home), town_.position(rider.work));
      }
      rides_.clear();
      add_day_of_rides(population_, town_, rider, population_.days.first + day, rides_);
      for (const BusRide& ride : rides_) {
        // An export ends with its last service day, and so cuts off the last night shift.
        if (start_of(day) + ride.seconds < start_of(population_.days.size()) + 3 * kHour)
          taps_.add({population_.id(person), ride});
      }
    }
    return taps_.drain([&](const CardRide& tap) {
      const BusRide& ride = tap.ride;
      const BusTown::BusLine& line = town_.line(ride.line);
      const Timestamp time = timestamps_(static_cast<std::uint32_t>(start_of(day) + ride.seconds));
      files[kTaps].add(tap.card, time, Word("board"), town_.crossing(line.crossings[ride.from]).name,
                       line.name, ride.direction());
      files[kAlightings].add(tap.card, time, town_.crossing(line.crossings[ride.to]).name,
                             town_.position(town_.pole(ride.line, ride.to, ride.direction())));
    });
  }

 private:
  enum LargeFile { kTaps, kAlightings, kCommuters };

  Population population_;
  Blocks blocks_;
  Timestamps timestamps_{population_.days};
  BusTown town_;
  std::vector<BusRide> rides_;
  TimeOrder<CardRide> taps_;
};

}  // namespace

std::unique_ptr<Simulation> bus_simulation(const Options& options) {
  return std::make_unique<BusSimulation>(options);
}

}  // namespace fareflow::simulate
