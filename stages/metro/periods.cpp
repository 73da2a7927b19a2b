#include <fmt/format.h>

#include "core/error.hpp"
#include "engine/stage.hpp"
#include "stages/metro/day_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class PeriodsStage : public GlobalStage {
 public:
  Declaration declare() override {
    return {.name = "periods",
            .about = "Cuts the service day into the periods of the time patterns.",
            .needs = {from_stage("trips") | from_input("od_counts") | from_input("station_counts")},
            .settings = {
                setting("minutes", minutes_, "The length of a period.", {5, 24 * 60}),
                clock_setting("from", periods_.first,
                              "Where they start. All that is earlier is one more period."),
                clock_setting("to", periods_.last, "Where they end. All that is later is one more period."),
                duration("fuzzy_minutes", periods_.fuzziness, kMinute,
                         "In itemsets, a trip this near to a boundary counts partly on either side.")}};
  }

  void run(Context& context) override {
    const Seconds day_start = periods_.day_start = context.job().service_day_start;
    periods_.length = minutes_ * kMinute;
    if (periods_.last <= day_start) periods_.last += kDay;
    periods_.first = std::max(periods_.first, day_start);
    if (periods_.first >= periods_.last)
      throw InputError("periods.from must lie before periods.to in the service day");
    context.provide(periods_);
  }

 private:
  metro::Periods periods_;
  int minutes_ = periods_.length / kMinute;
};

}  // namespace

std::string spell(const metro::Periods& periods) {
  return fmt::format("{} {} {}", periods.length, periods.first, periods.last);
}

std::unique_ptr<Stage> periods() { return std::make_unique<PeriodsStage>(); }

}  // namespace fareflow::stages
