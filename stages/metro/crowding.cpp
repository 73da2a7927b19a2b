#include "metro/routes/crowding.hpp"

#include "engine/shapes.hpp"
#include "stages/metro/products.hpp"
#include "stages/metro/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// Between every two of the graph's stations.
using PairTrips = std::vector<std::int64_t>;

class CrowdingStage : public ReduceStage<PairTrips> {
 public:
  Declaration declare() override {
    return {
        .name = "crowding",
        .about = "Estimates how full each section is from the cheapest routes, as an input of route choice.",
        .visits = {"od"},
        .needs = {from_stage("network"), from_stage("od")}};
  }

  PairTrips start(Context& context) override {
    const auto stations = context.get<network::MetroGraph>().stations();
    size_ = stations.size();
    places_.assign(context.names().count<Station>(), -1);
    for (std::size_t i = 0; i < size_; ++i) places_[index(stations[i])] = i;
    return PairTrips(size_ * size_);
  }

  void add(Bucket& bucket, PairTrips& trips) override {
    for (const Flow& flow : bucket.get<Flows>()) {
      const std::int32_t from = places_[index(flow.origin)], to = places_[index(flow.destination)];
      if (flow.mode == Mode::metro && from >= 0 && to >= 0) trips[from * size_ + to] += flow.observed;
    }
  }

  void merge(PairTrips& into, PairTrips from) override {
    std::ranges::transform(into, from, into.begin(), std::plus{});
  }

  void finish(Context& context, PairTrips trips) override {
    context.provide(Crowding{metro::estimate_crowding(context.get<network::MetroGraph>(), trips)});
  }

 private:
  std::size_t size_ = 0;
  std::vector<std::int32_t> places_;  ///< by code: among the graph's stations, or -1
};

}  // namespace

std::unique_ptr<Stage> crowding() { return std::make_unique<CrowdingStage>(); }

}  // namespace fareflow::stages
