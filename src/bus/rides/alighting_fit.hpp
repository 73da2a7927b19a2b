#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bus/rides/alighting.hpp"
#include "core/share_out.hpp"

namespace fareflow::bus {

/// Each card's trips, as they were recorded.
using Histories = std::span<const std::span<const Trip>>;

/// What some traced rides tell of the model.
struct AlightingSums {
  /// Traced rides that ended somewhere, against the number that the model expected there.
  struct Ratio {
    double found = 0;
    double expected = 0;

    void operator+=(const Ratio& other) {
      found += other.found;
      expected += other.expected;
    }
    /// The factor that would make them agree, shrunk towards `prior` as if by this many rides.
    float factor(double rides, double prior = 1) const {
      return static_cast<float>((found + rides * prior) / (expected + rides));
    }
  };

  std::array<Ratio, kLeads> leads;
  std::array<Ratio, UsualRides::kLengths> lengths;
  std::vector<Ratio> stops;
  std::vector<float> paces;  ///< seconds for a metre, before a change of bus

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    std::size_t count = stops.size();
    archive & paces & count;
    stops.resize(count);
    for (const std::span<Ratio> ratios :
         {std::span<Ratio>(leads), std::span<Ratio>(lengths), std::span(stops)}) {
      for (Ratio& ratio : ratios) archive & ratio.found & ratio.expected;
    }
  }
};

/// Learns from boardings alone, by expectation-maximisation: how far each lead can be trusted, where riders
/// leave, how far they ride and how fast. With few rides it stays near the model's first values.
AlightingModel fit_alighting(const StopMap& map, Histories cards, const AlightingSettings& settings,
                             const ShareOut<AlightingSums>& share_out);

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
