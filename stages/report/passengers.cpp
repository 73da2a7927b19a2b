// The railway's sums for the report, each with the number of passengers behind it.
#include "stages/rail/products.hpp"
#include "stages/rail/purpose_products.hpp"
#include "stages/report/headcounts.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class ReportFlows : public HeadcountStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_flows",
            .about = "Counts the tickets and passengers between cities.",
            .visits = {kPassengers},
            .needs = {from_stage("tickets")},
            .tables = {
                {"report_flows",
                 "A row for each two cities with a ticket between them, either way.",
                 {name<City>("city"), name<City>("other_city"), integer("tickets"), integer("passengers")}}}};
  }

  Headcounts start(Context& context) override {
    return Headcounts(context.names().count<City>(), context.names().count<City>());
  }

  void add(Bucket& bucket, Headcounts& counts) override {
    const DayRange period = bucket.context().job().period;
    const Seconds first = start_of(period.first), end = start_of(period.last + 1);
    const ByPerson<Ticket>& tickets = bucket.get<Histories>().tickets;
    const auto cell_of = [](const Ticket& ticket) {
      const std::size_t from = index(ticket.from), to = index(ticket.to), low = std::min(from, to);
      return std::pair(low, from + to - low);
    };
    for (const Ticket& ticket : tickets.items) counts.prefetch(cell_of(ticket).first, cell_of(ticket).second);
    counts.for_each_of(tickets, [&](const Ticket& ticket) {
      const auto [low, high] = cell_of(ticket);
      if (ticket.departure >= first && ticket.departure < end) counts.add(low, high);
    });
  }

  void write(Context& context, const Headcounts::Entry& pair) override {
    if (pair.row != pair.column)
      context.table("report_flows").add(pair.row, pair.column, pair.amount, pair.people);
  }
};

class ReportResidents : public HeadcountStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_residents",
            .about = "Counts the passengers by their last home in the period.",
            .visits = {kPassengers},
            .needs = {from_stage("residence")},
            .tables = {{"report_residents",
                        "A row for each city with a resident.",
                        {name<City>("city"), integer("residents"), fraction("confidence", "their mean")}}}};
  }

  Headcounts start(Context& context) override { return Headcounts(context.names().count<City>(), 1); }

  void add(Bucket& bucket, Headcounts& counts) override {
    const DayRange period = bucket.context().job().period;
    const int first_year = year_of(period.first), last_year = year_of(period.last);
    const Residences& residences = bucket.get<Residences>();
    for (std::size_t person = 0; person < residences.people(); ++person) {
      std::span homes = residences[person];
      while (!homes.empty() && homes.back().year > last_year) homes = homes.first(homes.size() - 1);
      if (homes.empty() || homes.back().year < first_year) continue;
      counts.next_person();
      counts.add(index(homes.back().city), 0, static_cast<std::int64_t>(homes.back().confidence * kParts));
    }
  }

  void write(Context& context, const Headcounts::Entry& city) override {
    context.table("report_residents").add(city.row, city.people, share_of(city.amount, city.people) / kParts);
  }

 private:
  static constexpr double kParts = 1 << 20;  ///< of a confidence, so that the sums are of integers
};

class ReportShapes : public HeadcountStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "report_shapes",
        .about = "Counts the rings of each topology, and their passengers, over all years.",
        .visits = {kPassengers},
        .needs = {from_stage("rings")},
        .tables = {{"report_shapes",
                    "A row for each topology with a ring.",
                    {choice("topology", rail::kTopologyNames), integer("rings"), integer("passengers")}}}};
  }

  Headcounts start(Context& /*context*/) override { return Headcounts(rail::kTopologyNames.size(), 1); }

  void add(Bucket& bucket, Headcounts& counts) override {
    const DayRange period = bucket.context().job().period;
    const Seconds first = start_of(period.first), end = start_of(period.last + 1);
    counts.for_each_of(bucket.get<Rings>(), [&](const rail::Ring& ring) {
      if (ring.start >= first && ring.start < end) counts.add(index(ring.topology), 0);
    });
  }

  void write(Context& context, const Headcounts::Entry& shape) override {
    context.table("report_shapes").add(shape.row, shape.amount, shape.people);
  }
};

class ReportChains : public HeadcountStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_chains",
            .about = "Counts the chains of each type.",
            .visits = {kPassengers},
            .needs = {from_stage("chains")},
            .tables = {{"report_chains",
                        "A row for each year and type with a chain.",
                        {small("year"), choice("type", rail::kChainTypeNames), integer("passengers")}}}};
  }

  Headcounts start(Context& /*context*/) override {
    return Headcounts(kLastYear + 1, rail::kChainTypeNames.size());
  }

  void add(Bucket& bucket, Headcounts& counts) override {
    for (const Chain& chain : bucket.get<std::vector<Chain>>()) {
      counts.next_person();
      counts.add(chain.year, index(chain.type));
    }
  }

  void write(Context& context, const Headcounts::Entry& type) override {
    context.table("report_chains").add(type.row, type.column, type.people);
  }
};

class ReportPurposes : public HeadcountStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_purposes",
            .about = "Counts the tickets and passengers of each purpose by month.",
            .visits = {kPassengers},
            .needs = {from_stage("purposes")},
            .tables = {{"report_purposes",
                        "A row for each month and purpose with a ticket.",
                        {small("year"), small("month"), choice("purpose", rail::kPurposeNames),
                         integer("tickets"), integer("passengers")}}}};
  }

  Headcounts start(Context& /*context*/) override { return Headcounts(kYears * 12, rail::kPurposes); }

  void add(Bucket& bucket, Headcounts& counts) override {
    const DayRange period = bucket.context().job().period;
    const auto& railway = bucket.context().get<rail::Context>();
    const Histories& histories = bucket.get<Histories>();
    const Rings& rings = bucket.get<Rings>();
    const rail::Purpose* next_purpose = bucket.get<Purposes>().data();
    for (std::size_t person = 0; person < rings.people(); ++person) {
      counts.next_person();
      for (const rail::Ring& ring : rings[person]) {
        const std::size_t purpose = index(*next_purpose++);
        for (const Ticket& ticket : ring.of(histories.tickets[person])) {
          if (!period.contains(day_of(ticket.departure))) continue;
          const rail::DayFacts& day = railway.at(ticket.departure);
          counts.add((day.year - kFirstYear) * 12 + day.month - 1, purpose);
        }
      }
    }
  }

  void write(Context& context, const Headcounts::Entry& entry) override {
    context.table("report_purposes")
        .add(kFirstYear + entry.row / 12, entry.row % 12 + 1, entry.column, entry.amount, entry.people);
  }

 private:
  static constexpr std::size_t kYears = kLastYear - kFirstYear + 1;
};

}  // namespace

std::unique_ptr<Stage> report_flows() { return std::make_unique<ReportFlows>(); }
std::unique_ptr<Stage> report_residents() { return std::make_unique<ReportResidents>(); }
std::unique_ptr<Stage> report_shapes() { return std::make_unique<ReportShapes>(); }
std::unique_ptr<Stage> report_chains() { return std::make_unique<ReportChains>(); }
std::unique_ptr<Stage> report_purposes() { return std::make_unique<ReportPurposes>(); }

}  // namespace fareflow::stages
