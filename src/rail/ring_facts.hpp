#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "rail/chains.hpp"

namespace fareflow::rail {

/// What rules and models may know of a ring. docs/rail-purposes.md explains each. A yes is 1, an unknown NaN.
enum class Fact : std::uint8_t {
  chain,
  topology,
  tickets,
  gaps,
  destinations,
  km,
  nights,
  workdays,
  days_off,
  workday_share,
  start_weekday,
  end_weekday,
  start_hour,
  end_hour,
  month,
  day_of_year,
  holiday,
  winter_festival,
  winter_vacation,
  summer,
  student_ticket,
  student,
  age,
  to_native,
  migrant,
  rings,
  working_ring_share,
  repeats,
  place_nights,
  place_workday_share,
  festival_place,
};
inline constexpr std::array<std::string_view, 31> kFactNames = {"chain",
                                                                "topology",
                                                                "tickets",
                                                                "gaps",
                                                                "destinations",
                                                                "km",
                                                                "nights",
                                                                "workdays",
                                                                "days_off",
                                                                "workday_share",
                                                                "start_weekday",
                                                                "end_weekday",
                                                                "start_hour",
                                                                "end_hour",
                                                                "month",
                                                                "day_of_year",
                                                                "holiday",
                                                                "winter_festival",
                                                                "winter_vacation",
                                                                "summer",
                                                                "student_ticket",
                                                                "student",
                                                                "age",
                                                                "to_native",
                                                                "migrant",
                                                                "rings",
                                                                "working_ring_share",
                                                                "repeats",
                                                                "place_nights",
                                                                "place_workday_share",
                                                                "festival_place"};
inline constexpr std::size_t kFacts = kFactNames.size();

/// The facts of many rings, kFacts to a row. Keep one for many passengers: it reuses its buffers.
class RingFacts {
 public:
  RingFacts(const Context& context, const ChainSettings& chains) : context_(context), chains_(chains) {}

  void clear() { rows_ = 0; }
  /// Adds a row for each of one passenger's rings.
  void add(std::span<const Ticket> history, std::span<const Ring> rings, const Passenger& passenger);

  std::size_t size() const { return rows_; }
  std::span<const float> values() const { return std::span(values_).first(rows_ * kFacts); }
  std::span<const float, kFacts> row(std::size_t ring) const {
    return values().subspan(ring * kFacts).first<kFacts>();
  }

 private:
  /// A year's rings to one main destination.
  struct Place {
    float rings, timed_rings, nights, workday_shares, festival;
  };

  void add_chain(std::span<const Ticket> history, std::span<const Ring> chain, const Passenger& passenger);

  const Context& context_;
  ChainSettings chains_;
  CityNumbers numbers_;
  std::size_t rows_ = 0;
  // These only grow, and may be longer than what they hold.
  std::vector<float> values_;
  std::vector<Place> places_;
};

}  // namespace fareflow::rail
