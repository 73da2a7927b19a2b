#include "rail/residence.hpp"

#include <numbers>
#include <ranges>

namespace fareflow::rail {
namespace {

/// Pauses of one passenger repeat the same habits, so past this many each further one tells less.
constexpr float kIndependentTickets = 4;
constexpr float kHalfHabitTickets = 10;
/// A mover's new home is one of about this many cities that the passenger has a tie to.
constexpr float kPlacesToMoveTo = 4;

/// e^x for x up to 0, within half a percent: the exponent's bits give the power of two, a parabola the rest.
float rough_exp(float x) {
  const float power = std::max(x, -40.0F) * std::numbers::log2e_v<float> + 127;
  const int whole = static_cast<int>(power);
  const float rest = power - static_cast<float>(whole);
  return std::bit_cast<float>(whole << 23) * (1 + rest * (0.66F + 0.34F * rest));
}

/// Sets the probabilities from the scores, and returns the likeliest: of equals, the one named first.
const Candidate& weigh(std::span<Candidate> candidates) {
  float most = candidates[0].score();
  std::size_t best = 0;
  for (std::size_t i = 1; i < candidates.size(); ++i) {
    best += (i - best) * static_cast<std::size_t>(candidates[i].score() > most);
    most = std::max(most, candidates[i].score());
  }
  float total = 0;
  for (Candidate& c : candidates) total += c.probability = rough_exp(c.score() - most);
  for (Candidate& c : candidates) c.probability /= total;
  return candidates[best];
}

}  // namespace

std::span<const Residence> ResidenceFinder::find(std::span<const Ticket> history,
                                                 const Passenger& passenger) {
  evidence_.gather(history);
  for (const TravelYear& year : evidence_.years()) score(year, passenger.native);
  if (evidence_.years().size() > 1 || passenger.previous.city != City::none)
    share_between_years(passenger.previous);
  homes_.clear();
  for (const TravelYear& year : evidence_.years()) {
    const Candidate& best = weigh(evidence_.of(year));
    homes_.push_back({year.year, best.city, best.probability});
  }
  return homes_;
}

void ResidenceFinder::score(const TravelYear& year, City native) {
  const std::span<Candidate> candidates = evidence_.of(year);
  // The totals start above zero, so that a share of very little is little.
  Presence total = {
      .ordinary_days = 7, .weekend_nights = 2, .visits = 2, .holiday_ends = 2, .school_days = 14};
  for (const Candidate& c : candidates) total.add(c);
  const auto tickets = static_cast<float>(year.tickets);
  // Shares show a habit, which takes several tickets.
  const float habit = (tickets - 1) / (tickets + kHalfHabitTickets);
  const Presence per = {
      .ordinary_days = habit * settings_.ordinary_weight / total.ordinary_days,
      .weekend_nights = habit * settings_.weekend_weight / total.weekend_nights,
      .visits = habit * settings_.visits_weight / total.visits,
      .pause_log_odds = settings_.pause_weight / std::sqrt(std::max(tickets / kIndependentTickets, 1.0F)),
      .holiday_ends = settings_.holiday_weight / total.holiday_ends,
      .school_days = settings_.school_weight / total.school_days};
  const float native_weight = settings_.native_weight;
  for (Candidate& c : candidates) {
    c.own_score = (per.pause_log_odds * c.pause_log_odds + per.ordinary_days * c.ordinary_days) +
                  (per.weekend_nights * c.weekend_nights + per.visits * c.visits) +
                  (per.holiday_ends * c.holiday_ends + per.school_days * c.school_days) +
                  native_weight * static_cast<float>(c.city == native);
  }
  candidates[0].own_score += settings_.origin_weight;
}

// The homes of successive years are a Markov chain, and this is its forward and backward pass.
void ResidenceFinder::share_between_years(const Residence& previous) {
  const float loyalty = (1 - settings_.move_share) / settings_.move_share * kPlacesToMoveTo;
  const auto pass = [&](auto years, bool recall) {
    for (const TravelYear& year : years) {
      // The earlier run knows its year better than the few days of it that this one may have.
      if (recall && year.year >= previous.year) {
        belief_.assign(1, {{}, previous.city, 0, 0, previous.confidence});
        recall = year.year == previous.year;
      }
      const std::span<Candidate> candidates = evidence_.of(year);
      numbers_.clear();
      for (const Candidate& neighbour : belief_) numbers_.number(neighbour.city);
      const auto known = std::ssize(belief_);
      for (Candidate& c : candidates) {
        const int number = numbers_.find(c.city);
        const float support = number < 0 ? 0 : std::log1p(loyalty * belief_[number].probability);
        c.other_years += support;
        belief_.push_back({{}, c.city, c.own_score, support});
      }
      belief_.erase(belief_.begin(), belief_.begin() + known);
      weigh(belief_);
    }
    belief_.clear();
  };
  pass(evidence_.years(), previous.city != City::none);
  pass(evidence_.years() | std::views::reverse, false);
}

}  // namespace fareflow::rail
