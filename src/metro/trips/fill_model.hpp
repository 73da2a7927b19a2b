#pragma once

#include <array>
#include <vector>

#include "core/random.hpp"
#include "metro/trips/clues.hpp"

namespace fareflow::metro {

/// A conditional logit over the alternatives of a gap, with one set of weights for each situation.
struct FillModel {
  /// Knows no station, and weighs clues as riders' habits suggest anywhere.
  FillModel();

  Crowd crowd{{}, 0};
  std::array<Clues, kSituations> weights;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & crowd & weights;
  }
};

/// Asks a model about one gap after another.
class Guesser {
 public:
  explicit Guesser(const FillModel& model) : model_(model) {}

  /// The likeliest station, or none if neither the card nor the crowd knows of any.
  Guess likeliest(const Gap& gap);
  /// A station drawn by its chance, for the gap last given to `likeliest`.
  Guess draw(Random& random) const;

 private:
  /// The chance of a place of the crowd, as part of "somewhere new".
  Guess new_station(std::size_t place) const;

  const FillModel& model_;
  Alternatives alternatives_;
  std::vector<double> chances_;
  bool crowd_can_tell_ = false;
};

}  // namespace fareflow::metro
