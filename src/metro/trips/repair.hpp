#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metro/trips/fill_model.hpp"
#include "metro/trips/naive_bayes.hpp"

namespace fareflow::metro {

enum class FillMethod : std::uint8_t { model, naive_bayes, none };

struct RepairSettings {
  FillMethod method = FillMethod::model;
  /// A gap is judged by this many of the card's rides on each side.
  int history_rides = 30;
  /// A guess from the crowd alone would be the same for everybody. Unless it is this likely, the station is
  /// drawn by its chance instead, so that weak guesses spread as riders do.
  double draw_below = 0.5;
  /// The same, for a ride whose duration is known and so sets it apart from others.
  double draw_timed_below = 0.15;
  /// In a slice of an export, a station is filled only from the card's history, and only if this likely.
  double slice_confidence = 0.7;
  std::uint64_t seed = 0;
};

/// Fills the missing stations and times of one card after another.
class Repairer {
 public:
  /// `slice` says that most taps are lone, so that a missing tap is more likely unexported than lost.
  Repairer(const FillModel& model, const RepairSettings& settings, ServiceDays days, bool slice)
      : model_(model), settings_(settings), days_(days), slice_(slice), guesser_(model) {}

  /// Takes a card's trips in order of time. Only metro trips change, and a known field never does.
  void repair(std::span<Trip> trips);
  /// The same, but for each day's gaps the card's other days are those of `history`, not of `trips`.
  void repair(std::span<Trip> trips, std::span<const Ride> history);
  /// Whether `repair` may change any.
  bool has_work(std::span<const Trip> trips) const;

  /// The station that `repair` would give to that end of `history[position]`, if any.
  Guess guess(std::span<const Ride> history, std::size_t position, End end);

 private:
  /// Repairs the trips of rides_ from `first` up to `end`.
  void mend(std::size_t first, std::size_t end, std::span<Trip> trips);
  void fill_stations(std::size_t position, Trip& trip);
  void estimate_time(const Ride& ride, std::span<Trip> trips) const;

  const FillModel& model_;
  RepairSettings settings_;
  ServiceDays days_;
  bool slice_;
  Guesser guesser_;
  NaiveBayes naive_bayes_;
  std::vector<Ride> rides_;
  std::vector<Ride> own_rides_;
};

}  // namespace fareflow::metro
