#include <fmt/format.h>

#include "engine/shapes.hpp"
#include "metro/routes/loads.hpp"
#include "stages/metro/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

enum Fate : std::uint8_t { assigned, missing_station, same_station, off_network, no_route };
constexpr std::array<std::string_view, 5> kFateNames{"assigned", "missing_station", "same_station",
                                                     "off_network", "no_route"};

struct Assignment {
  metro::Loads loads;
  std::array<std::int64_t, kFateNames.size()> riders{}, fare_parts{};
  bool has_fares = false;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & loads & riders & fare_parts & has_fares;
  }
};

double riders_of(std::int64_t parts) { return static_cast<double>(parts) / metro::kRiderParts; }

class SectionLoads : public ReduceStage<Assignment> {
 public:
  Declaration declare() override {
    using namespace column;
    const Column day = date("date", "the service day"),
                 period = column::clock("period", "its start; empty for counts without a time");
    return {
        .name = "section_loads",
        .about = "Puts the metro's riders on their routes, and splits their fares among the lines.",
        .visits = {"route_demand"},
        .needs = {from_stage("route_shares"), from_stage("trips") | from_input("od_counts")},
        .settings =
            {duration("period_minutes", period_seconds_, kMinute, "The length of a period.", {1, 1440}),
             duration("gate_seconds", gate_seconds_, 1, "From the entry gate to the platform.", {0, 3600}),
             duration("service_hours", service_seconds_, kHour,
                      "In which trains run each day, for the load factors of long periods.", {1, 24})},
        .tables = {
            {"section_loads",
             "A row for each section, day and period with riders. They count in the period in which they "
             "leave `from_station`.",
             {name<Line>("line"), small("direction"), name<Station>("from_station"),
              name<Station>("to_station"), day, period, real("passengers"),
              fraction("load_factor", "passengers over the places on offer; empty without `capacity`")}},
            {"transfer_flows",
             "A row for each change of lines, day and period with riders.",
             {name<Station>("station"), name<Line>("from_line"), name<Line>("to_line"), day, period,
              real("passengers")}},
            {"line_totals",
             "A row for each line, over all days.",
             {name<Line>("line"), real("boardings", "with those who changed to it"), real("passenger_km"),
              real("revenue", "each fare is split by the kilometres ridden; empty without fares")}},
            {"assignment",
             "What became of the metro's trips and fares. The rows add up to all of them.",
             {choice("outcome", kFateNames), integer("trips"), real("revenue")}}}};
  }

  void begin(Context& context) override {
    graph_ = &context.get<network::MetroGraph>();
    interval_ = context.interval_of("od_counts");
  }

  void add(Bucket& bucket, Assignment& totals) override {
    if (!counter_) counter_.emplace(*graph_, period_seconds_, gate_seconds_, totals.loads);
    const OriginDemand& demand = bucket.get<OriginDemand>();
    const OriginShares& shares = bucket.get<OriginShares>();
    for (std::span rest = demand.rows; !rest.empty();) {
      const Station origin = rest.front().origin;
      const std::span rows(
          rest.begin(), std::ranges::find_if(rest, [&](const Demand& row) { return row.origin != origin; }));
      add_origin(rows, shares[std::ranges::find(demand.origins, origin) - demand.origins.begin()], totals);
      rest = rest.subspan(rows.size());
    }
  }

  void merge(Assignment& into, Assignment from) override {
    into.loads.merge(from.loads);
    for (std::size_t fate = 0; fate < kFateNames.size(); ++fate) {
      into.riders[fate] += from.riders[fate];
      into.fare_parts[fate] += from.fare_parts[fate];
    }
    into.has_fares |= from.has_fares;
  }

  void finish(Context& context, Assignment totals) override {
    counter_.reset();
    const auto money = [&](std::int64_t parts) {
      return totals.has_fares ? static_cast<double>(parts) / metro::kFareParts : kNoNumber;
    };
    const std::vector<double> kilometres = write_loads(context, totals.loads);
    totals.loads.boardings.resize(kilometres.size());
    totals.loads.revenue.resize(kilometres.size());
    for (std::size_t line = 0; line < kilometres.size(); ++line) {
      if (std::ranges::count(graph_->sections(), static_cast<Line>(line), &network::Section::line) == 0)
        continue;
      context.table("line_totals")
          .add(line, riders_of(totals.loads.boardings[line]), kilometres[line],
               money(totals.loads.revenue[line]));
    }
    for (std::size_t fate = 0; fate < kFateNames.size(); ++fate) {
      context.table("assignment").add(fate, totals.riders[fate], money(totals.fare_parts[fate]));
    }
    if (const std::int64_t lost = totals.riders[off_network] + totals.riders[no_route]; lost > 0) {
      context.note(
          fmt::format("the network has no route for {} trips, and carries {}: see the table assignment", lost,
                      totals.riders[assigned]));
    }
    context.provide(PeriodLoads{std::move(totals.loads), period_seconds_});
  }

 private:
  Fate why_not_assigned(const Demand& row) const {
    if (row.origin == Station::none || row.destination == Station::none) return missing_station;
    if (row.origin == row.destination) return same_station;
    return graph_->serves(row.origin) && graph_->serves(row.destination) ? no_route : off_network;
  }

  void add_origin(std::span<const Demand> rows, const metro::RouteShares& shares, Assignment& totals) {
    for (auto row = rows.begin(); row != rows.end();) {
      const Station destination = row->destination;
      const auto pair =
          std::ranges::equal_range(shares.sets.pairs, destination, {}, &metro::Pair::destination);
      const Fate fate = pair.empty() ? why_not_assigned(*row) : assigned;
      if (fate == assigned) counter_->start_pair(shares.sets, pair.front(), pair.front().of(shares.shares));
      std::int64_t fare_parts = 0;
      for (; row != rows.end() && row->destination == destination; ++row) {
        totals.has_fares |= row->kind == Demand::fares;
        (row->kind == Demand::fares ? fare_parts : totals.riders[fate]) += row->amount;
        if (fate == assigned) add_riders(*row);
      }
      totals.fare_parts[fate] += fare_parts;
      if (fate == assigned) counter_->finish_pair(fare_parts);
    }
  }

  void add_riders(const Demand& row) {
    const Seconds start = row.minute * kMinute, middle = start + kMinute / 2;
    if (row.kind == Demand::untimed) counter_->add(row.day, kNoTime, row.amount);
    if (row.kind == Demand::entering) counter_->add(row.day, middle, row.amount);
    if (row.kind == Demand::leaving)
      counter_->add(row.day, std::max<Seconds>(middle - counter_->journey_seconds(), 0), row.amount);
    if (row.kind != Demand::counted) return;
    // The riders of an interval enter in even groups, one every five minutes.
    const std::int64_t groups = std::clamp<std::int64_t>(interval_ / (5 * kMinute), 1, row.amount);
    for (std::int64_t i = 0; i < groups; ++i) {
      counter_->add(row.day, start + interval_ * (2 * i + 1) / (2 * groups),
                    row.amount * (i + 1) / groups - row.amount * i / groups);
    }
  }

  /// Returns the passenger-kilometres of each line.
  std::vector<double> write_loads(Context& context, const metro::Loads& loads) const {
    const metro::Interchanges interchanges(*graph_);
    const auto sections = graph_->sections();
    store::Table &section_table = context.table("section_loads"),
                 &transfer_table = context.table("transfer_flows");
    std::vector<double> kilometres(graph_->line_limit());
    for (const auto& [period, parts] : loads.riders) {
      const bool timed = period.number != metro::LoadPeriod::kUntimed;
      const Seconds start = timed ? period.number * period_seconds_ : kNoTime;
      const Seconds served = timed ? std::min(period_seconds_, service_seconds_) : service_seconds_;
      for (std::size_t i = 0; i < parts.size(); ++i) {
        if (parts[i] == 0) continue;
        const double riders = riders_of(parts[i]);
        if (i < sections.size()) {
          const network::Section& s = sections[i];
          section_table.add(s.line, s.direction, s.from, s.to, period.day, start, riders,
                            riders * s.headway_seconds / (s.capacity * served));
          kilometres[index(s.line)] += riders * s.metres / 1000;
        } else {
          const metro::Interchange& change = interchanges.all()[i - sections.size()];
          transfer_table.add(change.station, change.from_line, change.to_line, period.day, start, riders);
        }
      }
    }
    return kilometres;
  }

  Seconds period_seconds_ = kHour;
  Seconds gate_seconds_ = 90;
  Seconds service_seconds_ = 18 * kHour;
  Seconds interval_ = 0;  ///< of the counts
  const network::MetroGraph* graph_ = nullptr;
  std::optional<metro::LoadCounter> counter_;
};

}  // namespace

std::unique_ptr<Stage> section_loads() { return std::make_unique<SectionLoads>(); }

}  // namespace fareflow::stages
