#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/random.hpp"

namespace fareflow::simulate {

/// Draws numbers below a count in proportion to their weights, in constant time (Walker's alias method).
class Choice {
 public:
  Choice() = default;
  /// `weight_of(number)` is not negative, and positive for some number. `count` is at most 65,536.
  template <class WeightOf>
  Choice(std::size_t count, WeightOf weight_of) {
    std::vector<double> weights(count);
    for (std::size_t number = 0; number < count; ++number) weights[number] = weight_of(number);
    fill(std::move(weights));
  }

  std::int32_t draw(Random& random) const {
    const std::uint64_t bits = random.bits();
    const auto number = static_cast<std::int32_t>((bits >> 32) * slots_.size() >> 32);
    const Slot slot = slots_[number];
    const bool own = static_cast<std::uint16_t>(bits) < slot.own_share;
    return slot.alias +
           static_cast<std::int32_t>(own) * (number - slot.alias);  // a branch here could not be predicted
  }

 private:
  struct Slot {
    std::uint16_t own_share = 0;  ///< in 65,536ths
    std::uint16_t alias = 0;
  };

  void fill(std::vector<double> weights);

  std::vector<Slot> slots_;
};

/// `chance ? first : second`, for hot paths: it has no branch, which the processor could only guess.
template <class T>
T either(Random& random, double chance, T first, T second) {
  const T options[] = {second, first};
  return options[static_cast<std::size_t>(random.chance(chance))];
}

/// A factor with mean 1 and a long upper tail (log-normal).
inline double skewed(Random& random, double spread) {
  return std::exp(random.normal(-spread * spread / 2, spread));
}

/// The Poisson distribution.
inline int events(Random& random, double mean) {
  constexpr double kLargestStep = 500;  // beyond which the first term would underflow
  if (mean > kLargestStep) return events(random, kLargestStep) + events(random, mean - kLargestStep);
  int count = 0;
  double term = std::exp(-mean);
  for (double left = random.uniform(); (left -= term) > 0 && term > 0;) term *= mean / ++count;
  return count;
}

/// Different two-character place names, in random order.
std::vector<std::string> invented_names(Random& random);

}  // namespace fareflow::simulate
