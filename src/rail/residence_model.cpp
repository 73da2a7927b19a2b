#include "rail/residence_model.hpp"

namespace fareflow::rail {
namespace {

/// The forest hears of a year's likeliest cities only, however many it has.
constexpr std::size_t kMostCandidates = 8;

/// The two largest values of some evidence among a year's candidates.
struct Leaders {
  float first = -1e30F, second = -1e30F;

  void add(float value) {
    second = std::max(second, std::min(first, value));
    first = std::max(first, value);
  }
  float lead_of(float value) const { return value - (value < first || second == -1e30F ? first : second); }
};

}  // namespace

void CandidateRows::add(const Context& context, const Evidence& evidence, const TravelYear& year,
                        std::span<const Ticket> history, const Passenger& passenger, float doubt) {
  const std::span<const Candidate> candidates = evidence.of(year);
  const auto tickets = history.subspan(year.first_ticket, year.tickets);
  DayRange observed = context.observed_in(year.year);
  if (const DayRange watched = observed.within(context.watched()); watched.size() > 0) observed = watched;
  const float per_day = 1 / static_cast<float>(observed.size());
  // In the order of the first Features.
  const auto contested = [&](const Candidate& c) {
    return std::array{c.score(),
                      c.pause_log_odds,
                      c.stay_days * per_day,
                      c.ordinary_days * per_day,
                      c.weekend_nights * per_day,
                      c.visits,
                      c.holiday_ends,
                      c.school_days,
                      c.other_years};
  };
  std::array<Leaders, index(Feature::native)> leaders;
  std::array<const Candidate*, kMostCandidates + 1> best{};
  std::size_t count = 0;
  bool native_visited = false;
  for (const Candidate& c : candidates) {
    const auto amounts = contested(c);
    for (std::size_t i = 0; i < leaders.size(); ++i) leaders[i].add(amounts[i]);
    native_visited |= c.city == passenger.native;
    std::size_t place = count;
    for (; place > 0 && best[place - 1]->score() < c.score(); --place) best[place] = best[place - 1];
    best[place] = &c;
    count = std::min(count + 1, kMostCandidates);
  }

  const auto number = [](auto value) { return static_cast<float>(value); };
  for (std::size_t place = 0; place < count && best[0]->score() - best[place]->score() <= doubt; ++place) {
    const Candidate &c = *best[place], &rival = *best[place == 0 && count > 1 ? 1 : 0];
    const bool first = tickets.front().from == c.city, last = tickets.back().to == c.city;
    int gaps = (first ? 0 : 1) + (last ? 0 : 1);
    for (std::size_t i = 1; i < tickets.size(); ++i) {
      const City reached = tickets[i - 1].to, left = tickets[i].from;
      gaps += (reached != left) & (reached != c.city) & (left != c.city);
    }
    const auto amounts = contested(c);
    for (std::size_t i = 0; i < leaders.size(); ++i) values.push_back(leaders[i].lead_of(amounts[i]));
    values.insert(values.end(), {number(c.city == passenger.native), number(first), number(last),
                                 c.stay_days * per_day, c.ordinary_days * per_day, c.visits, number(gaps),
                                 number(year.tickets), number(year.candidates),
                                 number(passenger.birth_year == 0 ? -1 : year.year - passenger.birth_year),
                                 number(passenger.native == City::none ? -1 : native_visited),
                                 number(day_of(tickets.front().departure) - observed.first),
                                 number(observed.last - day_of(tickets.back().departure)),
                                 number(rival.city == passenger.native), rival.stay_days * per_day});
    cities.push_back(c.city);
  }
  ends.push_back(cities.size());
}

double log_odds_of(const ClassShares& vote) {
  constexpr double kUnanimous = 0.005;  // no hundred trees are sure
  return std::log((vote[1] + kUnanimous) / (vote[0] + kUnanimous));
}

Residence ResidenceModel::choose(const CandidateRows& rows, std::size_t year,
                                 std::span<const ClassShares> votes) const {
  std::array<double, kMostCandidates> utilities{};
  const std::size_t first = rows.first(year), count = rows.ends[year] - first;
  for (std::size_t i = 0; i < count; ++i) {
    // The leader's lead is over the second, not over itself.
    utilities[i] = score_weight * std::min(rows.at(first + i, Feature::score_lead), 0.0F) +
                   (votes.empty() ? 0 : forest_weight * log_odds_of(votes[first + i]));
  }
  const std::size_t best = std::max_element(utilities.begin(), utilities.begin() + count) - utilities.begin();
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) total += std::exp(utilities[i] - utilities[best]);
  return {0, rows.cities[first + best], static_cast<float>(in_running / total)};
}

void ResidenceBatch::clear() {
  doubtful_.clear();
  doubtful_homes_.clear();
  homes_.clear();
  firsts_.resize(1);
}

void ResidenceBatch::add(std::span<const Ticket> history, const Passenger& passenger) {
  const std::span<const Residence> homes = finder_.find(history, passenger);
  const Evidence& evidence = finder_.evidence();
  for (std::size_t i = 0; i < homes.size(); ++i) {
    homes_.push_back(homes[i]);
    if (!model_.trained()) continue;
    Leaders scores;
    for (const Candidate& c : evidence.of(evidence.years()[i])) scores.add(c.score());
    if (scores.first - scores.second > model_.doubt) {
      homes_.back().confidence = static_cast<float>(model_.in_running);
    } else {
      doubtful_.add(context_, evidence, evidence.years()[i], history, passenger, model_.doubt);
      doubtful_homes_.push_back(homes_.size() - 1);
    }
  }
  firsts_.push_back(homes_.size());
}

void ResidenceBatch::decide() {
  std::span<const ClassShares> votes;
  if (!model_.forest.empty()) votes = scorer_.vote(model_.forest, doubtful_.values, kSettledHomeShare);
  for (std::size_t i = 0; i < doubtful_homes_.size(); ++i) {
    Residence& home = homes_[doubtful_homes_[i]];
    const Residence chosen = model_.choose(doubtful_, i, votes);
    home = {home.year, chosen.city, chosen.confidence};
  }
}

}  // namespace fareflow::rail
