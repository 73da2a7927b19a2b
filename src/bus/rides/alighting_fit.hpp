#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bus/rides/alighting.hpp"

namespace fareflow::bus {

/// Each card's trips, as they were recorded.
using Histories = std::span<const std::span<const Trip>>;

/// Learns from boardings alone, by expectation-maximisation: how far each lead can be trusted, where riders
/// leave, how far they ride and how fast. With few rides it stays near the model's first values.
AlightingModel fit_alighting(const StopMap& map, Histories cards, const AlightingSettings& settings);

struct AlightingScore {
  std::int64_t hidden = 0;
  std::int64_t answered = 0;
  std::int64_t right = 0;  ///< within `right_metres`
  double confidence_sum = 0;
};

/// Traces up to `most` rides of a mode whose exits were recorded, as if they had not been.
AlightingScore score_alighting(const StopMap& map, Histories cards, Mode mode, const AlightingModel& model,
                               const AlightingSettings& settings, std::int64_t most);

}  // namespace fareflow::bus
