#pragma once

#include <span>
#include <vector>

#include "bus/commuters/commuter.hpp"
#include "bus/rides/journeys.hpp"
#include "bus/rides/places.hpp"

namespace fareflow::bus {

/// Finds the pair of places between which a card travels at regular times, and tells home from work by the
/// length of the stays.
class StayFinder {
 public:
  StayFinder(const StopMap& map, const WorkingDays& days, const CommuterSettings& settings);

  Commute find(std::span<const Journey> journeys);

 private:
  /// A journey on a working day.
  struct Move {
    const JourneyEnd* start;
    const JourneyEnd* end;  ///< or where the card is seen next, if it has none
    int from;               ///< a place
    int to;
    Day day;
    Seconds clock;
    bool timed;  ///< its own end has a time
  };
  /// The moves from one place to another that leave at about the same time.
  struct Habit {
    int from = -1;
    int to = -1;
    Seconds window = 0;  ///< either side of `clock`
    Seconds clock = kNoTime;
    int days = 0;
    Seconds scatter = 0;  ///< the mean distance from `clock`

    bool holds(const Move& move) const;
  };

  void list_moves(std::span<const Journey> journeys);
  template <class Counts>
  int days_with(const Counts& counts) const;
  /// `way` is the end that `from` is taken for.
  Habit habit(int from, int to, Side way, Seconds window);
  bool leaves_home(const Habit& out, const Habit& back) const;
  Commute judge(int a, int b);
  void describe(const Habit& out, const Habit& back, Commute& commute);

  const StopMap& map_;
  WorkingDays days_;
  CommuterSettings settings_;
  int needed_days_;
  int needed_returns_;
  Places places_;
  std::vector<Move> moves_;
  std::vector<std::pair<int, int>> pairs_;
  std::vector<Seconds> values_;
};

}  // namespace fareflow::bus
