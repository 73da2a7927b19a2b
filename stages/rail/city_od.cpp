#include "engine/stage.hpp"
#include "stages/rail/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class CityOd : public TallyStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "city_od",
            .about = "Counts the tickets between cities by day.",
            .visits = {kPassengers},
            .needs = {from_stage("tickets")},
            .tables = {{"city_od",
                        "A row for each date and pair of cities with a ticket.",
                        {date("date", "of departure"), name<City>("origin"), name<City>("destination"),
                         integer("trips")}}}};
  }

  TallyShape tally_shape(Context& context) override {
    days_ = context.reported({"tickets"});
    const auto cities = std::ssize(context.names().all<City>());
    return {{days_.size(), cities, cities}};
  }

  void count(Bucket& bucket, Tally& tally) override {
    for (const Ticket& ticket : bucket.get<Histories>().tickets.items) {
      const Day day = day_of(ticket.departure);
      if (days_.contains(day)) tally.add({day - days_.first, ticket.from, ticket.to});
    }
  }

  void visit(Bucket& bucket) override {
    const Cells& cells = bucket.cells();
    store::Table& table = bucket.table("city_od");
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const auto place = cells.place(cell);
      table.add(days_.first + place[0], place[1], place[2], cells.count(cell));
    }
  }

 private:
  DayRange days_;
};

}  // namespace

std::unique_ptr<Stage> city_od() { return std::make_unique<CityOd>(); }

}  // namespace fareflow::stages
