#include <cmath>

#include "engine/stage.hpp"
#include "metro/routes/journey_times.hpp"
#include "metro/routes/loads.hpp"
#include "stages/metro/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class RouteSharesStage : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "route_shares",
        .about =
            "Gives every connected pair of stations its plausible routes, and the share of riders on each.",
        .visits = {"route_demand"},
        .needs = {from_stage("route_models"), from_stage("route_demand")},
        .tables = {
            {"route_shares",
             "A row for each pair and route, the cheapest first.",
             {name<Station>("origin"), name<Station>("destination"),
              text("path", "every station, joined by `|`"), real("share", "in millionths that sum to 1"),
              fraction("standard_error", "empty without timed trips"), small("changes"),
              fraction("minutes", "from the first platform to the last, with walks and mean waits"),
              fraction("kilometres"),
              choice("source", metro::kShareSourceNames, "what the pair's shares rest on most"),
              integer("timed_trips", "of the pair, in the sample"),
              choice("told_apart", {"no", "yes"}, "whether journey times separate the pair's main routes")}},
            {"journey_times",
             "A row for each connected pair: the time from the first platform to the last, by the network "
             "and the shares.",
             {name<Station>("origin"), name<Station>("destination"), integer("mean_seconds"),
              integer("p10_seconds"), integer("p50_seconds"), integer("p90_seconds"),
              integer("p95_seconds")}}}};
  }

  void visit(Bucket& bucket) override {
    metro::ShareEstimator& estimator = *bucket.context().get<RouteChoice>().estimator;
    shares_.clear();
    for (const Station origin : bucket.get<OriginDemand>().origins) {
      shares_.push_back(estimator.from(origin));
      if (bucket.writing()) write(bucket, shares_.back());
    }
    bucket.provide(shares_);
  }

 private:
  void write(const Bucket& bucket, const metro::RouteShares& result) {
    const auto& graph = bucket.context().get<network::MetroGraph>();
    const Names& names = bucket.context().names();
    store::Table &routes = bucket.table("route_shares"), &times = bucket.table("journey_times");
    for (std::size_t i = 0; i < result.sets.pairs.size(); ++i) {
      const metro::Pair& pair = result.sets.pairs[i];
      const auto& [source, timed_trips, told_apart] = result.evidence[i];
      metro::apportion(metro::kRiderParts, pair.of(result.shares), parts_);
      for (std::size_t k = 0; k < pair.size; ++k) {
        if (parts_[k] == 0) continue;
        path_ = names.of(pair.origin);
        for (const network::SectionId id : result.sets.path(pair.first + k))
          (path_ += '|') += names.of(graph.section(id).to);
        const metro::RouteFacts& facts = result.sets.facts[pair.first + k];
        routes.add(pair.origin, pair.destination, path_, static_cast<double>(parts_[k]) / metro::kRiderParts,
                   result.standard_errors[pair.first + k], static_cast<int>(facts.changes), facts.minutes(),
                   facts.kilometres, source, timed_trips, told_apart ? int{*told_apart} : -1);
      }
      times_.start_pair(graph, result.sets, pair, pair.of(result.shares));
      const auto percentile = [&](double share) { return std::lround(times_.percentile_seconds(share)); };
      times.add(pair.origin, pair.destination, std::lround(times_.mean_seconds()), percentile(0.1),
                percentile(0.5), percentile(0.9), percentile(0.95));
    }
  }

  OriginShares shares_;
  metro::JourneyTimes times_;
  std::vector<std::int64_t> parts_;
  std::string path_;
};

}  // namespace

std::unique_ptr<Stage> route_shares() { return std::make_unique<RouteSharesStage>(); }

}  // namespace fareflow::stages
