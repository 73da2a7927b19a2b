#pragma once

#include <cstdint>
#include <vector>

#include "core/records.hpp"
#include "simulate/rail/life.hpp"

namespace fareflow::simulate {

/// A ticket with its truth.
struct SoldTicket {
  PersonId passenger;
  std::uint32_t departure_seconds;  ///< from the start of the population's first day
  std::uint32_t arrival_seconds;
  RailStation from;
  RailStation to;
  std::uint16_t ring;  ///< counts within the passenger
  TicketType type;
  Purpose purpose;

  std::size_t tick() const { return departure_seconds / kMinute; }
};

/// Carries out one passenger's outings, and appends the tickets that depart on the population's days.
class Traveller {
 public:
  Traveller(const Population& population, const Country& country, const Life& life, PersonId id,
            Random& random, std::vector<SoldTicket>& tickets)
      : population_(population),
        country_(country),
        life_(life),
        id_(id),
        random_(random),
        tickets_(tickets) {}

  /// Outings come in order of time. One that finds the traveller still on the way starts late.
  void go(const Outing& outing);

 private:
  void tour(const Home& home);
  City main_destination(const Home& home);
  Seconds leaving_time(Day day, bool outward);
  /// To another city: by one train, by two, or by other means.
  void journey(City to, Seconds wish);
  void ride(RailStation from, RailStation to, double kilometres, Seconds wish);
  RailStation station_in(City city);
  TicketType ticket_type() const;

  const Population& population_;
  const Country& country_;
  const Life& life_;
  PersonId id_;
  Random& random_;
  std::vector<SoldTicket>& tickets_;

  Outing outing_{};
  std::uint16_t ring_ = 0;
  City at_ = City::none;
  Seconds free_from_ = 0;
};

}  // namespace fareflow::simulate
