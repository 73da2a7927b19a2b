#include "metro/trips/naive_bayes.hpp"

namespace fareflow::metro {

Guess NaiveBayes::guess(const Gap& gap) {
  const End known_end = opposite(gap.end);
  slots_.clear();
  tallies_.clear();
  for (const Ride& ride : gap.rides) {
    if (ride.single || !ride.has_stations()) continue;
    const std::size_t slot = slots_.slot_of(ride.station[gap.end]);
    if (slot == tallies_.size()) tallies_.emplace_back();
    Tally& tally = tallies_[slot];
    ++tally.rides;
    tally.same_station += ride.station[known_end] == gap.known();
    tally.same_hour += ride.clock(known_end) / kHour == gap.ride.clock(known_end) / kHour;
    tally.same_kind_of_day += ride.workday == gap.ride.workday;
  }

  Guess best{.from_history = true};
  double best_score = 0;
  double total = 0;
  for (std::size_t slot = 0; slot < tallies_.size(); ++slot) {
    const Tally& tally = tallies_[slot];
    // Laplace's rule, with each attribute read as "like the gap's" or not.
    const auto chance = [&](double alike) { return (alike + 1) / (tally.rides + 2); };
    double score = tally.rides * chance(tally.same_hour) * chance(tally.same_kind_of_day);
    if (gap.known() != Station::none) score *= chance(tally.same_station);
    total += score;
    if (score > best_score && slots_.stations()[slot] != gap.known()) {
      best_score = score;
      best.station = slots_.stations()[slot];
    }
  }
  if (best.station != Station::none) best.confidence = static_cast<float>(best_score / total);
  return best;
}

}  // namespace fareflow::metro
