#include <algorithm>

#include "simulate/rail/travel.hpp"
#include "simulate/rows.hpp"
#include "simulate/simulation.hpp"
#include "simulate/time_order.hpp"

namespace fareflow::simulate {
namespace {

constexpr Word kTicketTypes[] = {"adult", "student", "child"};
constexpr Word kPurposes[] = {"business", "family", "tourism", "other", "study", "commute"};

constexpr const char* kRailJob =
    R"(# Simulated railway passengers, from `fareflow generate rail`. No real person is in these files.
output: results
calendar: CN
inputs:
  tickets: tickets.csv
  rail_stations: rail_stations.csv
  passengers: passengers.csv
  # The simulation's truth. Score the results against it, or name it here to train on it.
  # residence_labels: residence_labels.csv
  # ring_labels: ring_labels.csv
)";

/// A chunk is a block of passengers over all the days, with its tickets in order of departure.
class RailSimulation final : public Simulation {
 public:
  explicit RailSimulation(const Options& options)
      : population_(options, {2019, 1, 1}, 365),
        // Ten tickets a year is a generous mean, and everybody has at least one.
        blocks_(population_.people, options.chunk_rows * 365 / std::max(730, 10 * population_.days.size())),
        lives_(population_, country_) {}

  std::vector<TextFile> small_files() const override {
    Rows stations("station,city,lat,lon");
    for (const auto& station : country_.stations())
      stations.add(station.name, country_.name(station.city), station.position);
    return {{"rail_stations.csv", stations.text()}, {"job.yaml", kRailJob}};
  }

  std::vector<TextFile> large_files() const override {
    return {{"tickets.csv", "passenger,departure,arrival,from_station,to_station,ticket_type\n"},
            {"passengers.csv", "passenger,native_city,birth_year\n"},
            {"residence_labels.csv", "passenger,year,city\n"},
            {"ring_labels.csv", "passenger,departure,ring,purpose\n"}};
  }

  std::int64_t chunks() const override { return blocks_.count(); }

  std::int64_t write_chunk(std::int64_t chunk, std::span<Rows> files) override {
    for (const std::int64_t number : blocks_[chunk])
      add_passenger(number, files[kPassengers], files[kResidences]);

    return in_order_.drain([&](const SoldTicket& ticket) {
      const Timestamp departure = timestamps_(ticket.departure_seconds);
      files[kTickets].add(ticket.passenger, departure, timestamps_(ticket.arrival_seconds),
                          country_.name(ticket.from), country_.name(ticket.to),
                          kTicketTypes[index(ticket.type)]);
      files[kRings].add(ticket.passenger, departure, ticket.ring, kPurposes[index(ticket.purpose)]);
    });
  }

 private:
  enum LargeFile { kTickets, kPassengers, kResidences, kRings };

  void add_passenger(std::int64_t number, Rows& passengers, Rows& residences) {
    Random random(population_.seed, "passenger", number);
    const PersonId id = population_.id(number);
    const Life& life = lives_.make(random);
    tickets_.clear();
    Traveller traveller(population_, country_, life, id, random, tickets_);
    for (const Outing& outing : life.outings) traveller.go(outing);
    // A railway knows only those who bought a ticket.
    while (tickets_.empty()) {
      const Outing outing = lives_.casual_outing(random.chance(0.5)   ? Purpose::tourism
                                                 : random.chance(0.5) ? Purpose::family
                                                                      : Purpose::other,
                                                 random);
      if (outing.start + outing.nights < population_.days.first) continue;
      Traveller(population_, country_, life, id, random, tickets_).go(outing);
    }

    passengers.add(id, country_.name(life.native), population_.first_year - life.age);
    add_residences(id, life, residences);
    for (const SoldTicket& ticket : tickets_) in_order_.add(ticket);
  }

  // For each year with a ticket, the home in the middle of it.
  void add_residences(PersonId id, const Life& life, Rows& residences) const {
    int number = population_.first_year;
    for (const DayRange year : population_.years) {
      const auto in_year = [&](const SoldTicket& ticket) {
        return year.contains(population_.days.first + day_of(ticket.departure_seconds));
      };
      if (std::ranges::any_of(tickets_, in_year))
        residences.add(id, number, country_.name(life.home_on(year.first + year.size() / 2).city));
      ++number;
    }
  }

  Population population_;
  Blocks blocks_;
  Timestamps timestamps_{population_.days};
  Country country_;
  LifeMaker lives_;
  std::vector<SoldTicket> tickets_;  ///< of one passenger
  TimeOrder<SoldTicket> in_order_;
};

}  // namespace

std::unique_ptr<Simulation> rail_simulation(const Options& options) {
  return std::make_unique<RailSimulation>(options);
}

}  // namespace fareflow::simulate
