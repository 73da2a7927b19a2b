#pragma once

#include <cmath>
#include <cstdint>

#include "learn/forest.hpp"

namespace fareflow::rail {

struct TrainingSettings {
  int trees = 100;
  int leaf_rows = 0;  ///< 0 to choose by validation
  /// A learnt model replaces the default only if it leads by this many on people left out.
  double standard_errors = 1.5;
  std::uint64_t seed = 0;
};

inline Forest train_forest(const LabelledRows& rows, const TrainingSettings& settings) {
  ForestSettings forest = {.trees = settings.trees, .leaf_rows = settings.leaf_rows, .seed = settings.seed};
  if (forest.leaf_rows == 0) forest.leaf_rows = choose_leaf_rows(rows, forest);
  return grow_forest(rows, forest);
}

/// Compares a learnt method with the default on labelled cases that the learning did not see.
class Contest {
 public:
  /// A person's cases must come together.
  void add(std::uint64_t person, bool default_right, bool learnt_right, int weight = 1) {
    if (person != person_) {
      squared_gains_ += gain_ * gain_;
      gain_ = 0;
      person_ = person;
    }
    cases_ += weight;
    default_right_ += default_right ? weight : 0;
    learnt_right_ += learnt_right ? weight : 0;
    gain_ += (static_cast<int>(learnt_right) - static_cast<int>(default_right)) * weight;
  }

  std::int64_t cases() const { return cases_; }
  double default_accuracy() const {
    return static_cast<double>(default_right_) / static_cast<double>(cases_);
  }
  double learnt_accuracy() const { return static_cast<double>(learnt_right_) / static_cast<double>(cases_); }

  /// Whether the learnt method leads by more than so many standard errors. One person's cases are not
  /// independent, so the error is taken between people.
  bool learnt_wins(double standard_errors) const {
    return static_cast<double>(learnt_right_ - default_right_) >
           standard_errors * std::sqrt(static_cast<double>(squared_gains_ + gain_ * gain_));
  }

 private:
  std::int64_t cases_ = 0, default_right_ = 0, learnt_right_ = 0;
  std::int64_t squared_gains_ = 0, gain_ = 0;
  std::uint64_t person_ = 0;
};

}  // namespace fareflow::rail
