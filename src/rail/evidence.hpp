#pragma once

#include <bit>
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

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & transfer_seconds & close_km & even_pause_days & vacation_weight & unticketed_share;
  }
};

/// What a city gains from the pauses spent there: between tickets, before the first and after the last.
struct Presence {
  float stay_days = 0;  ///< between connected tickets
  float open_days =
      0;  ///< before the first ticket, after the last, and half of those between unconnected ones
  float ordinary_days = 0;   ///< of both kinds, those outside holidays and vacations
  float weekend_nights = 0;  ///< of both kinds
  float visits = 0;          ///< departures and arrivals, less transfers, plus a close neighbour's
  float pause_log_odds = 0;  ///< how much better the pauses fit a home than a destination
  float holiday_ends = 0;    ///< times that travel around a holiday started or ended here
  float school_days = 0;     ///< how many more days of term lie on this side of the student tickets

  void add(const Presence& more) {
    using Floats [[gnu::vector_size(16)]] = float;
    using Halves = std::array<Floats, 2>;
    // Naming the fields lets a new `more` be put together in registers.
    const auto sums = std::bit_cast<Halves>(*this);
    *this = std::bit_cast<Presence>(
        Halves{sums[0] + Floats{more.stay_days, more.open_days, more.ordinary_days, more.weekend_nights},
               sums[1] + Floats{more.visits, more.pause_log_odds, more.holiday_ends, more.school_days}});
  }
};

/// A city of one year's tickets, with what speaks for it as the home.
struct Candidate : Presence {
  City city = City::none;
  float own_score = 0;    ///< log odds of being the home, from this year alone
  float other_years = 0;  ///< what the other years add to that
  float probability = 0;

  float score() const { return own_score + other_years; }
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

  void gather(std::span<const Ticket> history);

  std::span<const TravelYear> years() const { return years_; }
  /// In the order in which the year's tickets name them.
  std::span<Candidate> of(const TravelYear& year) {
    return std::span(candidates_).subspan(year.first_candidate, year.candidates);
  }
  std::span<const Candidate> of(const TravelYear& year) const {
    return std::span(candidates_).subspan(year.first_candidate, year.candidates);
  }

 private:
  /// The candidates at a ticket's ends.
  struct Ends {
    int from, to;
  };
  /// Steps of the tables of log odds: eight to each doubling of a pause's length.
  static constexpr int kSteps = 8 * 16;
  static int step_of(float days);

  void gather_year(std::span<const Ticket> history, const TravelYear& year, DayRange observed);
  template <bool AcrossNewYear>
  void add_pause(const Ticket& before, const Ticket& after, Presence& reached, Presence& left,
                 DayRange observed) const;
  Presence edge(Seconds from, Seconds to, bool holiday_end, DayRange observed) const;
  void add_student_ticket(const Ticket& ticket, Candidate& from, Candidate& to) const;
  void merge_close_cities(std::span<const Ticket> tickets, std::span<Candidate> candidates);

  const Context& context_;
  EvidenceSettings settings_;
  /// What each end of a pause gains, if the tickets are unconnected and if they are connected.
  std::array<std::array<float, kSteps>, 2> pause_log_odds_{};
  std::array<float, kSteps> edge_log_odds_{};
  CityNumbers numbers_;
  std::vector<TravelYear> years_;
  // These only grow, and may be longer than what they hold.
  std::vector<Ends> ends_;
  std::vector<City> cities_;
  std::vector<Candidate> candidates_;
  std::vector<int> near_others_;
};

}  // namespace fareflow::rail
