#include <numeric>

#include "engine/shapes.hpp"
#include "stages/rail/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// By year from the first observed one, and then by kind.
struct ShapeCounts {
  std::vector<std::array<std::int64_t, rail::kTopologyNames.size()>> rings;
  std::vector<std::array<std::int64_t, rail::kChainTypeNames.size()>> chains;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & rings & chains;
  }
};

class ShapeShares : public ReduceStage<ShapeCounts> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "shape_shares",
        .about = "Counts the rings of each topology and the chains of each type.",
        .visits = {kPassengers},
        .needs = {from_stage("chains")},
        .tables = {
            {"topology_shares",
             "A row for each year and topology.",
             {small("year"), choice("topology", rail::kTopologyNames), integer("rings"), real("share")}},
            {"chain_shares",
             "A row for each year and type.",
             {small("year"), choice("type", rail::kChainTypeNames), integer("passengers"), real("share")}}}};
  }

  ShapeCounts start(Context& context) override {
    const DayRange observed = context.get<rail::Context>().observed();
    first_year_ = year_of(observed.first);
    ShapeCounts counts;
    counts.rings.resize(year_of(observed.last) - first_year_ + 1);
    counts.chains.resize(counts.rings.size());
    return counts;
  }

  void add(Bucket& bucket, ShapeCounts& counts) override {
    const DayRange period = bucket.context().job().period;
    for (const rail::Ring& ring : bucket.get<Rings>().items) {
      if (period.contains(day_of(ring.start))) ++counts.rings[ring.year - first_year_][index(ring.topology)];
    }
    for (const Chain& chain : bucket.get<std::vector<Chain>>())
      ++counts.chains[chain.year - first_year_][index(chain.type)];
  }

  void merge(ShapeCounts& into, ShapeCounts from) override {
    const auto add = [](auto& sums, const auto& more) {
      std::ranges::transform(sums, more, sums.begin(), std::plus{});
    };
    for (std::size_t year = 0; year < from.rings.size(); ++year) {
      add(into.rings[year], from.rings[year]);
      add(into.chains[year], from.chains[year]);
    }
  }

  void finish(Context& context, ShapeCounts total) override {
    for (int year = 0; year < std::ssize(total.rings); ++year) {
      write(context.table("topology_shares"), first_year_ + year, total.rings[year]);
      write(context.table("chain_shares"), first_year_ + year, total.chains[year]);
    }
  }

 private:
  static void write(store::Table& table, int year, std::span<const std::int64_t> counts) {
    const std::int64_t all = std::reduce(counts.begin(), counts.end());
    for (std::size_t kind = 0; all > 0 && kind < counts.size(); ++kind)
      table.add(year, kind, counts[kind], share_of(counts[kind], all));
  }

  int first_year_ = 0;
};

}  // namespace

std::unique_ptr<Stage> shape_shares() { return std::make_unique<ShapeShares>(); }

}  // namespace fareflow::stages
