#pragma once

#include <array>
#include <span>
#include <vector>

#include "metro/trips/crowd.hpp"

namespace fareflow::metro {

/// What speaks for a station as a gap's missing one. "Ahead" is later if the exit is missing, and earlier
/// if the entry is.
enum Clue : std::uint8_t {
  kTiming,           ///< log of how well the ride's duration fits
  kCrowdShare,       ///< log of its share among all riders from the known station
  kIsAhead,          ///< the ride ahead touches it first
  kIsAheadByLinks,   ///< that, times the log odds that this card's rides link up
  kIsAheadByVisits,  ///< that, times kVisits
  kIsAheadByPause,   ///< that, times the log of the hours until that ride
  kNearAhead,        ///< it is a short ride from that station
  kIsReturn,         ///< the ride behind came from it to the known station
  kOutOfTime,        ///< it cannot be reached before the ride ahead
  // Logs of one more than the number of the card's other rides that...
  kVisits,         ///< touch it
  kSameKindOfDay,  ///< touch it on this kind of day
  kSameWay,        ///< join the same two stations in the same direction
  kOtherWay,       ///< join them in the other direction
  kSameHour,       ///< have it at this end, at about this time on this kind of day
  kSameWayHour,    ///< do both
  kDayEdges,       ///< have it as the first or last station of a day
  kLedAhead,       ///< have it at this end, with another station ahead that is ahead now
  // Products of the above:
  kSameHourByDayEdges,
  kNearByLedAhead,
  kNearBySameHour,
  // For "somewhere new" alone:
  kNew,
  kNewByShare,    ///< log of the crowd's share of the stations that it stands for
  kNewByVisits,   ///< log of one more than the card's visits
  kNewByOneOffs,  ///< log of one more than the stations that the card visited once or twice
  kClueCount
};

using Clues = std::array<float, kClueCount>;

float utility(const Clues& clues, const Clues& weights);

/// The alternatives for one gap after another: each station of the card's history, and lastly "somewhere
/// new", which stands for all the others.
class Alternatives {
 public:
  void gather(const Gap& gap, const Crowd& crowd);

  /// One fewer than the alternatives.
  std::span<const Station> stations() const { return slots_.stations(); }
  std::span<const Clues> clues() const { return clues_; }
  /// How "somewhere new" divides among the crowd's places, and the sum of those weights.
  std::span<const float> new_weights() const { return weights_; }
  float new_total() const { return new_total_; }

 private:
  struct Tally {
    int visits, same_kind_of_day, same_way, other_way, same_hour, same_way_hour, day_edges, led_ahead;
  };

  void count_rides(const Gap& gap);
  void describe_stations(const Gap& gap, const Crowd& crowd);
  void describe_neighbours(const Gap& gap, const Crowd& crowd);
  void describe_new(const Crowd& crowd);

  StationSlots slots_;
  std::vector<Tally> tallies_;
  std::vector<Clues> clues_;
  std::vector<float> shares_;
  std::vector<float> weights_;
  float new_total_ = 0;
  int links_kept_ = 0;
  int links_broken_ = 0;
};

/// A gap's clues weigh differently by its end, by the pause before the ride ahead, and by whether the ride
/// behind is of the same day.
inline constexpr std::size_t kSituations = 16;
std::size_t situation_of(const Gap& gap);

}  // namespace fareflow::metro
