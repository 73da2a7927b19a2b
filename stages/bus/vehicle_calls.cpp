#include "engine/shapes.hpp"
#include "stages/bus/products.hpp"

// Calls travel between ranks as they lie in memory. They are never stored.
BOOST_IS_BITWISE_SERIALIZABLE(fareflow::bus::Call)

namespace fareflow::stages {
namespace {

using namespace engine;

/// The rows stay in their buckets. Every rank gets only the packed calls, as any card may have met any bus.
class VehicleCallsStage : public ReduceStage<bus::VehicleCalls> {
 public:
  Declaration declare() override {
    return {.name = "vehicle_calls",
            .about = "Lists when each vehicle was at which stop, to place the taps that name only a vehicle.",
            .visits = {kCounts},
            .updates = true,
            .needs = {from_input("vehicle_stops"), from_input("taps"), from_stage("stop_groups")}};
  }

  bus::VehicleCalls start(Context& context) override {
    return bus::VehicleCalls(context.names().count<Vehicle>());
  }

  void add(Bucket& bucket, bus::VehicleCalls& calls) override {
    const auto& finder = bucket.context().get<bus::StopFinder>();
    const BucketRows& rows = bucket.rows("vehicle_stops");
    const input::Column vehicle = rows["vehicle"], time = rows["time"], station = rows["station"],
                        id = rows["stop_id"], line = rows["line"], direction = rows["direction"];
    for (std::size_t row = 0; row < rows.size; ++row) {
      const bus::FoundStop found = finder.find(
          {line.code<Line>(row), direction.code<Label>(row), station.code<Station>(row), id.code<Stop>(row)});
      calls[vehicle[row]].emplace_back(time[row], found.stop, found.doubt);
    }
  }

  void merge(bus::VehicleCalls& into, bus::VehicleCalls from) override {
    for (std::size_t vehicle = 0; vehicle < into.size(); ++vehicle) {
      const std::vector<bus::Call> calls = std::move(from[vehicle]);
      into[vehicle].insert(into[vehicle].end(), calls.begin(), calls.end());
    }
  }

  void finish(Context& context, bus::VehicleCalls calls) override {
    for (std::vector<bus::Call>& own : calls) std::ranges::sort(own);
    context.provide(std::move(calls));
  }
};

}  // namespace

std::unique_ptr<Stage> vehicle_calls() { return std::make_unique<VehicleCallsStage>(); }

}  // namespace fareflow::stages
