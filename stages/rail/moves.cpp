#include "rail/moves.hpp"

#include "engine/shapes.hpp"
#include "stages/rail/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

struct Residents {
  std::int64_t people = 0, tickets = 0, stayed = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & people & tickets & stayed;
  }
};

struct MoveCounts {
  std::vector<Residents> residents;  ///< by year and then city
  /// By year, old home and new home. The old one goes by name, as it may come from another run.
  std::map<std::pair<int, std::pair<std::string, City>>, std::int64_t> moves;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & residents & moves;
  }
};

class Moves : public ReduceStage<MoveCounts> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "moves",
        .about = "Counts moves of residence between years, and projects the next year's demand from them.",
        .visits = {kPassengers},
        .needs = {from_stage("residence")},
        .settings = {setting("confidence", confidence_,
                             "A passenger is followed if both homes are at least this sure.", kShare)},
        .tables = {
            {"moves",
             "A row for each year and pair of cities between which someone has moved since the year before.",
             {small("year"), text("from_city"), text("to_city"), integer("passengers")}},
            {"demand",
             "A row for each city, in each year whose passengers can be followed from the year before.",
             {small("year"), text("city"), integer("residents"),
              integer("tickets", "of those residents, in the year"), integer("moved_in"),
              integer("moved_out"), real("next_residents"), real("next_tickets")}}}};
  }

  MoveCounts start(Context& context) override {
    const DayRange observed = context.get<rail::Context>().observed();
    first_year_ = year_of(observed.first);
    const int years = year_of(observed.last) - first_year_ + 1;
    cities_ = context.names().count<City>();
    const bool can_follow = years > 1 || !context.job().previous.empty();
    return {std::vector<Residents>(can_follow ? years * cities_ : 0)};
  }

  void add(Bucket& bucket, MoveCounts& counts) override {
    if (counts.residents.empty()) return;
    const Histories& histories = bucket.get<Histories>();
    const Residences& homes = bucket.get<Residences>();
    const Names& names = bucket.context().names();
    const auto& railway = bucket.context().get<rail::Context>();
    for (std::size_t person = 0; person < homes.people(); ++person) {
      const std::span<const Ticket> tickets = histories.tickets[person];
      const rail::Residence& previous = histories.passengers[person].previous;
      rail::Residence before;
      std::size_t next_ticket = 0;
      for (const rail::Residence& home : homes[person]) {
        Residents& residents = counts.residents[(home.year - first_year_) * cities_ + index(home.city)];
        ++residents.people;
        for (; next_ticket < tickets.size() && railway.year_at(tickets[next_ticket].departure) == home.year;
             ++next_ticket)
          ++residents.tickets;
        // The earlier run saw all of its year, where this one may have only the last days.
        const bool recalled = previous.year == home.year - 1;
        if (recalled) before = previous;
        if (before.year == home.year - 1 && std::min(before.confidence, home.confidence) >= confidence_) {
          if (before.city == home.city) {
            ++residents.stayed;
          } else {
            const std::string from(recalled ? histories.previous_homes[person] : names.of(before.city));
            ++counts.moves[{home.year, {from, home.city}}];
          }
        }
        before = home;
      }
    }
  }

  void merge(MoveCounts& into, MoveCounts from) override {
    for (std::size_t i = 0; i < from.residents.size(); ++i) {
      into.residents[i].people += from.residents[i].people;
      into.residents[i].tickets += from.residents[i].tickets;
      into.residents[i].stayed += from.residents[i].stayed;
    }
    for (const auto& [move, people] : from.moves) into.moves[move] += people;
  }

  void finish(Context& context, MoveCounts counts) override {
    const std::vector<std::string>& names = context.names().all<City>();
    std::map<int, rail::Migration> years;
    for (std::size_t i = 0; i < counts.residents.size(); ++i) {
      const auto [people, tickets, stayed] = counts.residents[i];
      rail::Migration& migration = years[first_year_ + static_cast<int>(i / cities_)];
      const std::string& city = names[i % cities_];
      if (people > 0) migration.residents[city] = {people, tickets};
      if (stayed > 0) migration.followed[{city, city}] = stayed;
    }
    for (const auto& [move, people] : counts.moves)
      years[move.first].followed[{move.second.first, names[index(move.second.second)]}] = people;

    for (const auto& [year, migration] : years) {
      if (migration.followed.empty() || !reports_year(context.job().period, year)) continue;
      for (const auto& [homes, people] : migration.followed) {
        if (homes.first != homes.second) context.table("moves").add(year, homes.first, homes.second, people);
      }
      for (const rail::CityDemand& city : project_demand(migration)) {
        context.table("demand").add(year, city.city, city.now.people, city.now.tickets, city.moved_in,
                                    city.moved_out, city.next_residents, city.next_tickets);
      }
    }
  }

 private:
  float confidence_ = 0.8F;
  int first_year_ = 0;
  std::size_t cities_ = 0;
};

}  // namespace

std::unique_ptr<Stage> moves() { return std::make_unique<Moves>(); }

}  // namespace fareflow::stages
