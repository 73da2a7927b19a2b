#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/stage.hpp"
#include "stages/metro/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// Spelt out, the routes of a 400-station metro take over 100 MB. Between junctions there is one way on, so a
/// route is told by its choices at the junctions, in about seven letters. The page's packed.js reads them.
class ReportRoutes : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_routes",
            .about = "Packs every pair's routes small enough for a page.",
            .visits = {"route_demand"},
            .needs = {from_stage("route_shares")},
            .tables = {{"report_routes",
                        "A row for each origin.",
                        {name<Station>("origin"), text("routes", "in a code for the report alone")}}}};
  }

  void begin(Context& context) override {
    graph_ = &context.get<network::MetroGraph>();
    turns_.resize(graph_->turn_count());
    for (std::int32_t id = 0; const network::Section& before : graph_->sections()) {
      const network::SectionId from{id++};
      const auto leads_on = [&](network::SectionId way) { return graph_->section(way).to != before.from; };
      const auto ways = graph_->leaving(before.to);
      for (int place = 0; const network::SectionId way : ways) {
        if (leads_on(way))
          turns_[graph_->turn_place(from, way)] = {place++, std::ranges::count_if(ways, leads_on)};
      }
    }
  }

  void visit(Bucket& bucket) override {
    for (const metro::RouteShares& shares : bucket.get<OriginShares>()) {
      text_.clear();
      for (std::size_t route = 0; route < shares.shares.size(); ++route) {
        const long percent = std::lround(100 * shares.shares[route]);
        if (percent == 0) continue;
        append(percent);
        append(std::lround(shares.sets.facts[route].minutes()));
        append(std::ssize(shares.sets.path(route)));
        append_choices(shares.sets.path(route));
      }
      if (!text_.empty()) bucket.table("report_routes").add(shares.sets.pairs[0].origin, text_);
    }
  }

 private:
  /// Of the sections that lead on, in the order of the table `sections`.
  struct Choice {
    std::int64_t place = 0, ways = 1;
  };
  static constexpr std::int64_t kFullNumber = 1 << 24;

  /// Five bits to a letter, the lowest first. The upper half of the alphabet says that more follow.
  void append(std::int64_t number) {
    constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    for (; number >= 32; number /= 32) text_ += kLetters[32 + number % 32];
    text_ += kLetters[number];
  }

  /// The choices are the digits of a number, each to the base of its ways. A full number is followed by
  /// another.
  void append_choices(std::span<const network::SectionId> path) {
    const auto first_ways = graph_->leaving(graph_->section(path[0]).from);
    std::int64_t number = std::ranges::find(first_ways, path[0]) - first_ways.begin(),
                 base = std::ssize(first_ways);
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (base >= kFullNumber) {
        append(std::exchange(number, 0));
        base = 1;
      }
      const Choice choice = turns_[graph_->turn_place(path[i - 1], path[i])];
      number += base * choice.place;
      base *= choice.ways;
    }
    append(number);
  }

  const network::MetroGraph* graph_ = nullptr;
  std::vector<Choice> turns_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Stage> report_routes() { return std::make_unique<ReportRoutes>(); }

}  // namespace fareflow::stages
