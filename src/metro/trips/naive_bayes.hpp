#pragma once

#include <vector>

#include "metro/trips/history.hpp"

namespace fareflow::metro {

/// The paper's filling: naive Bayes over the card's own complete rides, given the known station, the hour
/// and the kind of day.
class NaiveBayes {
 public:
  /// No station if the card has no complete ride.
  Guess guess(const Gap& gap);

 private:
  struct Tally {
    double rides, same_station, same_hour, same_kind_of_day;
  };

  StationSlots slots_;
  std::vector<Tally> tallies_;
};

}  // namespace fareflow::metro
