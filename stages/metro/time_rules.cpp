#include <algorithm>

#include "engine/stage.hpp"
#include "learn/statistics.hpp"
#include "metro/patterns/rules.hpp"
#include "metro/patterns/station_flows.hpp"
#include "stages/metro/day_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class TimeRules : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "time_rules",
        .about =
            "Clusters windows of the stations' series into patterns, and finds which pattern follows which.",
        .needs = {from_stage("station_flows")},
        .settings = {setting("window", settings_.window, "Periods in a window.", {1, 300}),
                     setting("patterns", settings_.patterns, "How many patterns.", {2, 100}),
                     setting("within", settings_.within,
                             "B follows A if it starts within this many periods of A's end.", {1, 300}),
                     setting("min_confidence", settings_.min_confidence, "Weaker rules are left out.",
                             kShare),
                     setting("linked_stations", settings_.linked_stations,
                             "Rules between stations are sought among this many of the busiest."),
                     setting("rules_per_pair", settings_.rules_per_pair,
                             "The most rules for a station, or for two.", kFromOne),
                     setting("sample_windows", settings_.sample_windows,
                             "The patterns are fitted to about this many windows.", {100})},
        .tables = {
            {"window_patterns",
             "A row for each pattern and period of its window.",
             {small("pattern"), text("shape"), small("step"),
              real("level", "passengers, over the station's mean")}},
            {"time_rules",
             "Pattern A at a station, then soon pattern B there or at another; most informative first.",
             {name<Station>("station"), small("pattern"), text("shape"), name<Station>("then_station"),
              small("then_pattern"), text("then_shape"), real("support", "the sum of memberships in A"),
              real("confidence", "the share of that which B follows"),
              real("prior", "the same for all windows"), real("j_measure", "bits per window")}}}};
  }

  void run(Context& context) override {
    const auto& flows = context.get<metro::StationFlows>();
    const std::vector<Day> days = flows.ledger.full_days();
    std::vector<std::pair<double, Station>> busiest;
    for (std::int32_t code = 0; code < std::ssize(context.names().all<Station>()); ++code) {
      const double passengers = sum(flows.passengers(days, Station{code}).values());
      if (passengers > 0) busiest.emplace_back(-passengers, Station{code});
    }
    std::ranges::sort(busiest);
    std::vector<Matrix> series;
    series.reserve(busiest.size());
    for (const auto& entry : busiest)
      series.push_back(metro::relative_series(flows.passengers(days, entry.second)));

    const CMeans patterns = fit_patterns(series, settings_);
    std::vector<std::string> shapes;
    for (std::size_t pattern = 0; pattern < patterns.centres.rows(); ++pattern) {
      shapes.push_back(metro::describe_pattern(patterns.centres.row(pattern)));
      for (int step = 0; const double level : patterns.centres.row(pattern)) {
        context.table("window_patterns").add(pattern, shapes.back(), step++, level);
      }
    }
    for (const auto& [from, to, rule] : find_rules(series, patterns, settings_)) {
      context.table("time_rules")
          .add(busiest[from].second, rule.first, shapes[rule.first], busiest[to].second, rule.then,
               shapes[rule.then], rule.support, rule.confidence, rule.prior, rule.j_measure);
    }
  }

 private:
  metro::RuleSettings settings_;
};

}  // namespace

std::unique_ptr<Stage> time_rules() { return std::make_unique<TimeRules>(); }

}  // namespace fareflow::stages
