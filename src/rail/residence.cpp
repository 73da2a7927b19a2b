#include "rail/residence.hpp"

#include <ranges>

namespace fareflow::rail {
namespace {

/// Pauses of one passenger repeat the same habits, so past this many each further one tells less.
constexpr float kIndependentTickets = 4;
constexpr float kHabitTickets = 10;
/// A mover's new home is one of about this many cities that the passenger has a tie to.
constexpr float kPlacesToMoveTo = 4;

/// Sets the probabilities from the scores, and returns the likeliest: of equals, the one named first.
const Candidate& weigh(std::span<Candidate> candidates) {
  const auto score = [](const Candidate& c) { return c.own_score + c.other_years; };
  const Candidate& best = *std::ranges::max_element(candidates, {}, score);
  float total = 0;
  for (Candidate& c : candidates) total += c.probability = std::exp(std::max(score(c) - score(best), -30.0F));
  for (Candidate& c : candidates) c.probability /= total;
  return best;
}

}  // namespace

std::span<const Residence> ResidenceFinder::find(std::span<const Ticket> history,
                                                 const Passenger& passenger) {
  evidence_.gather(history, passenger);
  for (const TravelYear& year : evidence_.years()) score(year);
  if (evidence_.years().size() > 1 || passenger.previous_home != City::none) share_between_years(passenger);
  homes_.clear();
  for (const TravelYear& year : evidence_.years()) {
    const Candidate& best = weigh(evidence_.of(year));
    homes_.push_back({year.year, best.city, best.probability});
  }
  return homes_;
}

void ResidenceFinder::score(const TravelYear& year) {
  const std::span<Candidate> candidates = evidence_.of(year);
  // The totals start above zero, so that a share of very little is little.
  float ordinary_days = 7, weekend_nights = 2, visits = 2, holiday_ends = 2, school_days = 14;
  for (const Candidate& c : candidates) {
    ordinary_days += c.ordinary_days;
    weekend_nights += c.weekend_nights;
    visits += c.visits;
    holiday_ends += c.holiday_ends;
    school_days += c.school_days;
  }
  const ResidenceSettings& s = settings_;
  const float repetition = std::max(static_cast<float>(year.tickets) / kIndependentTickets, 1.0F);
  const float per_pause = s.pause_weight / std::sqrt(repetition);
  // Shares show a habit, which takes several tickets.
  const float habit =
      static_cast<float>(year.tickets - 1) / (static_cast<float>(year.tickets) + kHabitTickets);
  for (Candidate& c : candidates) {
    c.own_score = per_pause * c.pause_log_odds + habit * s.ordinary_weight / ordinary_days * c.ordinary_days +
                  habit * s.weekend_weight / weekend_nights * c.weekend_nights +
                  habit * s.visits_weight / visits * c.visits +
                  s.holiday_weight / holiday_ends * c.holiday_ends +
                  s.school_weight / school_days * c.school_days + (c.native ? s.native_weight : 0);
  }
  candidates[0].own_score += s.origin_weight;
}

// The homes of successive years are a Markov chain, and this is its forward and backward pass.
void ResidenceFinder::share_between_years(const Passenger& passenger) {
  const float loyalty = (1 - settings_.move_share) / settings_.move_share * kPlacesToMoveTo;
  const auto pass = [&](auto years) {
    for (const TravelYear& year : years) {
      const std::span<Candidate> candidates = evidence_.of(year);
      numbers_.clear();
      for (const Candidate& neighbour : belief_) numbers_.number(neighbour.city);
      const auto known = std::ssize(belief_);
      for (Candidate& c : candidates) {
        const int number = numbers_.find(c.city);
        const float support = number < 0 ? 0 : std::log1p(loyalty * belief_[number].probability);
        c.other_years += support;
        belief_.push_back({.city = c.city, .own_score = c.own_score, .other_years = support});
      }
      belief_.erase(belief_.begin(), belief_.begin() + known);
      weigh(belief_);
    }
    belief_.clear();
  };
  if (passenger.previous_home != City::none) {
    belief_.push_back({.city = passenger.previous_home, .probability = passenger.previous_confidence});
  }
  pass(evidence_.years());
  pass(evidence_.years() | std::views::reverse);
}

}  // namespace fareflow::rail
