#pragma once

#include <span>
#include <vector>

#include "rail/city_numbers.hpp"
#include "rail/context.hpp"

namespace fareflow::rail {

struct EvidenceSettings {
  Seconds transfer_seconds = 4 * kHour;  ///< the longest pause that is only a change of trains
  float close_km = 50;                   ///< someone may live between two cities this close
  float even_pause_days = 2;             ///< a pause of this length speaks neither for nor against a home
  float vacation_weight = 0.4F;          ///< what a day of a holiday or vacation counts in a pause's length
  float unticketed_share = 0.1F;         ///< of moves between cities: those made by other means
};

/// A city of one year's tickets, with what speaks for it as the home.
struct Candidate {
  City city = City::none;
  float stay_days = 0;       ///< between connected tickets
  float loose_days = 0;      ///< half of each pause between unconnected tickets that begins or ends here
  float days_before = 0;     ///< observed before the passenger's first ticket, if that leaves from here
  float days_after = 0;      ///< observed after the last, if that ends here
  float ordinary_days = 0;   ///< of all those, the ones outside holidays and vacations
  float weekend_nights = 0;  ///< of all those
  float school_days = 0;     ///< how many more days of term lie on this side of the student tickets
  float visits = 0;          ///< departures and arrivals, less transfers, plus a close neighbour's
  float holiday_ends = 0;    ///< times that travel around a holiday started or ended here
  float pause_log_odds = 0;  ///< how much better its pauses fit a home than a destination
  bool native = false;

  float own_score = 0;    ///< log odds of being the home, from this year alone
  float other_years = 0;  ///< what the other years add to that
  float probability = 0;

  float days() const { return stay_days + loose_days + days_before + days_after; }
};

/// A passenger's calendar year with at least one departure.
struct TravelYear {
  int year;
  int first_ticket, tickets;
  int first_candidate, candidates;
};

/// Collects the evidence for each city of each year of a history, in one scan.
class Evidence {
 public:
  Evidence(const Context& context, const EvidenceSettings& settings);

  void gather(std::span<const Ticket> history, const Passenger& passenger);

  std::span<const TravelYear> years() const { return years_; }
  /// In the order in which the year's tickets name them.
  std::span<Candidate> of(const TravelYear& year) {
    return std::span(candidates_).subspan(year.first_candidate, year.candidates);
  }
  std::span<const Candidate> of(const TravelYear& year) const {
    return std::span(candidates_).subspan(year.first_candidate, year.candidates);
  }

 private:
  /// The part of a pause that lies in the year.
  struct Spell {
    float days, ordinary_days, weekend_nights;
  };
  /// Steps of the tables of log odds: eight to each doubling of a pause's length.
  static constexpr int kSteps = 8 * 16;
  static int step_of(float days);

  void add_student_ticket(const Ticket& ticket, int first_candidate);
  void gather_year(std::span<const Ticket> history, const TravelYear& year);
  void add_pause(const Ticket& before, const Ticket& after, Candidate& reached, Candidate& left);
  void add_edge(Seconds from, Seconds to, const Ticket& ticket, Candidate& city, float Candidate::* days);
  Spell spell_between(Seconds from, Seconds to) const;
  void merge_close_cities(std::span<const Ticket> tickets, std::span<Candidate> candidates);

  const Context& context_;
  EvidenceSettings settings_;
  std::array<float, kSteps> connected_log_odds_{}, unconnected_log_odds_{}, edge_log_odds_{};
  Seconds year_start_ = 0, year_end_ = 0;
  CityNumbers numbers_;
  std::vector<TravelYear> years_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate*> busiest_;
};

}  // namespace fareflow::rail
