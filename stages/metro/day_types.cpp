#include "metro/days/day_types.hpp"

#include "engine/shapes.hpp"
#include "stages/metro/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// For each day: every station's boardings, then every station's alightings.
using Totals = std::map<Day, std::vector<std::int64_t>>;

class DayTypes : public ReduceStage<Totals> {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "day_types",
            .about = "Clusters the days by where people board and alight, and names the clusters.",
            .visits = {"od"},
            .needs = {from_stage("od")},
            .settings = {setting("max_types", settings_.max_types, "The most clusters.", kFromOne)},
            .tables = {{"day_types",
                        "A row for each line, direction and day with trips.",
                        {text("line", "`all` is the whole network"), small("direction"), date("date"),
                         small("cluster"), choice("label", metro::kDayKindNames)}}}};
  }

  void begin(Context& context) override { stations_ = context.names().count<Station>(); }

  void add(Bucket& bucket, Totals& totals) override {
    for (const Flow& flow : bucket.get<Flows>()) {
      auto& day = totals[flow.day];
      day.resize(2 * stations_);
      day[index(flow.origin)] += flow.observed;
      day[stations_ + index(flow.destination)] += flow.observed;
    }
  }

  void merge(Totals& into, Totals from) override {
    for (const auto& [day, counts] : from) {
      into[day].resize(counts.size());
      std::ranges::transform(counts, into[day], into[day].begin(), std::plus{});
    }
  }

  void finish(Context& context, Totals totals) override {
    metro::DayCounts counts{{}, Matrix(totals.size(), stations_), Matrix(totals.size(), stations_)};
    for (const auto& [day, passengers] : totals) {
      for (std::size_t station = 0; station < stations_; ++station) {
        counts.boardings(counts.days.size(), station) = static_cast<double>(passengers[station]);
        counts.alightings(counts.days.size(), station) = static_cast<double>(passengers[stations_ + station]);
      }
      counts.days.push_back(day);
    }
    for (const metro::DayType& type : find_day_types(counts, context.calendar(), settings_)) {
      context.table("day_types").add("all", kMissing, type.day, type.cluster, type.label);
    }
  }

 private:
  metro::DayTypeSettings settings_;
  std::size_t stations_ = 0;
};

}  // namespace

std::unique_ptr<Stage> day_types() { return std::make_unique<DayTypes>(); }

}  // namespace fareflow::stages
