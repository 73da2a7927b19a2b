#pragma once

#include <string>
#include <vector>

#include "rail/links.hpp"
#include "rail/residence_model.hpp"

// What stages store with their tables: for later runs, and for `fareflow explain` to retrace a passenger.
// `railway` stores its rail::Context.
namespace fareflow::stages {

struct SavedResidence {
  rail::ResidenceSettings settings;
  rail::ResidenceModel model;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & settings & model;
  }
};

struct SavedRings {
  rail::RingSettings settings;
  bool trained = false;  ///< the distance was fitted to labels, or held its own against a fit
  DayRange period;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & settings & trained & period;
  }
};

}  // namespace fareflow::stages
