#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "metro/trips/history.hpp"

namespace fareflow::metro {

/// What riders at large do: where they go from each station, at what hours, and how long it takes them.
/// The two directions of a pair are pooled. Durations are kept as square roots of seconds, which scatter
/// about equally on short and long trips.
class Crowd {
 public:
  Crowd() = default;
  /// Learns from the rides that have both stations, among the `max_stations` busiest.
  Crowd(const RideSample& sample, std::size_t max_stations);

  /// In order of code when learnt.
  std::span<const Station> stations() const { return stations_; }
  /// The place of `station` in stations(), or their number if it is not there.
  std::size_t place(Station station) const {
    return index(station) < places_.size() ? places_[index(station)] : stations_.size();
  }
  /// Each table has a last row and column for the stations that are not known.
  std::size_t width() const { return stations_.size() + 1; }
  bool knows(Station station) const { return place(station) < stations_.size(); }

  /// For each place up to width(): its share of rides like the gap's, and that share times how well the
  /// ride's duration, if known, fits it.
  void weigh(const Gap& gap, std::span<float> shares, std::span<float> weights) const;
  /// Empty if no ride had both times. For an unknown station, that of rides in general.
  std::optional<Seconds> typical_seconds(Station a, Station b) const {
    if (!timed_) return std::nullopt;
    const float root = roots_[cell(a, b)];
    return static_cast<Seconds>(std::rint(root * root));
  }

  /// Gives the stations the codes of another run, in the order of stations(); none for those that it lacks.
  void renumber(std::vector<Station> stations);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & stations_ & places_ & shares_ & roots_ & sharpness_ & leanings_ & timed_;
  }

 private:
  std::size_t cell(Station a, Station b) const { return place(a) * width() + place(b); }
  std::vector<Ride> first_rides(const RideSample& sample) const;
  void learn_shares(std::span<const Ride> rides);
  void learn_leanings(std::span<const Ride> rides);
  void learn_durations(std::span<const Ride> rides);
  void bridge_unseen_pairs(std::span<const std::uint32_t> counts);

  std::vector<Station> stations_;
  std::vector<std::uint32_t> places_;
  std::vector<float> shares_;     ///< by pair
  std::vector<float> roots_;      ///< by pair: the typical duration
  std::vector<float> sharpness_;  ///< by pair: one over the scatter around it
  std::vector<float> leanings_;   ///< by occasion and station: its use then, over its use at all times
  bool timed_ = false;
};

}  // namespace fareflow::metro
