#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "metro/trips/repair.hpp"

namespace fareflow::metro {

struct TrainingSettings {
  /// Sound rides that have a field hidden: two thirds train the model and one third scores it.
  int hidden_rides = 30'000;
  /// The model keeps three tables of this many stations squared. Others are known from a card's history
  /// alone.
  int max_stations = 1000;
};

enum class Damage : std::uint8_t { lost_entry, lost_exit, blank_entry, blank_exit };
inline constexpr std::array<std::string_view, 4> kDamageNames{"lost_entry", "lost_exit", "blank_entry",
                                                              "blank_exit"};

/// How a method did on sound rides with one kind of damage done to them.
struct FillScore {
  FillMethod method;
  Damage damage;
  std::int64_t hidden = 0;
  std::int64_t filled = 0;
  std::int64_t right = 0;
  double confidence_sum = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & method & damage & hidden & filled & right & confidence_sum;
  }
};

/// The sample's sound rides, some of which are set aside to have a field hidden. The sample is as it was
/// after each call.
class HiddenFields {
 public:
  HiddenFields(RideSample& sample, const TrainingSettings& training, const RepairSettings& repair);

  // A model is a crowd and the weights of each situation. It learns from none of the rides that `score`
  // hides.
  Crowd learn_crowd();
  Clues learn_weights(const Crowd& crowd, std::size_t situation);
  /// By kind of damage.
  std::vector<FillScore> score(const FillModel& model, FillMethod method, bool slice);

 private:
  struct Case {
    std::span<Ride> history;
    std::size_t position;
    Damage damage;
  };

  RideSample& sample_;
  TrainingSettings training_;
  RepairSettings repair_;
  std::vector<Case> lessons_;
  std::vector<Case> tests_;
};

}  // namespace fareflow::metro
