#pragma once

#include <string>
#include <vector>

#include "rail/purposes.hpp"

namespace fareflow::stages {

/// From `purpose_rules`, for each bucket, by place in the items of Rings. It also provides the
/// rail::PurposeRules.
struct RuledRings {
  rail::RingFacts facts;
  std::vector<std::int32_t> rules;
};

/// From `purposes`, for each bucket, by the same places.
using Purposes = std::vector<rail::Purpose>;

/// What `purposes` stores.
struct SavedPurposes {
  bool trained = false;  ///< even if the rules won
  rail::PurposeModel model;
  std::vector<std::string> cities;  ///< the names of the model's codes
  std::vector<std::string> rule_names;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & trained & model & cities & rule_names;
  }
};

}  // namespace fareflow::stages
