#pragma once

#include <span>

#include "rail/links.hpp"
#include "rail/training.hpp"

namespace fareflow::rail {

/// A link that the distance decides, between two tickets whose rings are labelled.
struct LabelledLink {
  std::uint64_t person;  ///< a hash of the id
  float pause_days;
  Terms terms;
  bool cut;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & person & pause_days & terms & cut;
  }
};

struct RingFit {
  RingDistance distance;  ///< the fitted one if it won, else the one given
  Contest contest;        ///< by five folds of people
  bool fitted = false;
};

/// Moves the threshold and weights from `start` to where they make the fewest errors. The result must beat
/// `start` by `standard_errors` on people left out. A person's links must come together.
RingFit fit_ring_distance(std::span<const LabelledLink> links, const RingDistance& start,
                          double standard_errors);

}  // namespace fareflow::rail
