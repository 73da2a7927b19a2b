#include "core/archive.hpp"
#include "core/hash.hpp"
#include "engine/stage.hpp"
#include "stages/metro/day_products.hpp"
#include "stages/metro/earlier.hpp"

BOOST_IS_BITWISE_SERIALIZABLE(fareflow::metro::LineLegs::Step)

namespace fareflow::stages {
namespace {

using namespace engine;

class LineLegsStage : public GlobalStage {
 public:
  Declaration declare() override {
    return {.name = "line_legs",
            .about = "Finds each pair's path with the fewest sections, as legs on lines.",
            .needs = {from_stage("trips") | from_input("od_counts") | from_input("station_counts")},
            .uses = {from_stage("network")}};
  }

  void run(Context& context) override {
    const auto* graph = context.find<network::MetroGraph>();
    const auto& legs = context.provide(graph != nullptr ? legs_of(*graph, context) : metro::LineLegs());
    std::uint64_t digest = 0;
    for (const metro::LineLeg& leg : legs.legs()) {
      const Names& names = context.names();
      for (const auto name :
           {names.of(legs.services()[leg.service].line), names.of(leg.board), names.of(leg.alight)}) {
        digest = hash_bytes(name, digest);
      }
      digest = combine(combine(digest, leg.run_seconds), leg.wait_seconds);
    }
    context.provide(LegsDigest{digest});
  }

 private:
  /// Finding all paths would be a good part of an update, whose graph is nearly always the same as before.
  static metro::LineLegs legs_of(const network::MetroGraph& graph, Context& context) {
    const std::string basis = to_bytes(graph);
    std::optional<std::string> kept;
    if (context.job().update) kept = find_earlier_counts(context, "line_legs", basis);
    metro::LineLegs legs = kept ? from_bytes<metro::LineLegs>(*kept) : metro::LineLegs(graph);
    keep_counts(context, kept ? std::move(*kept) : to_bytes(legs), basis);
    return legs;
  }
};

}  // namespace

std::unique_ptr<Stage> line_legs() { return std::make_unique<LineLegsStage>(); }

}  // namespace fareflow::stages
