#pragma once

#include <cstddef>
#include <span>

// Four numbers at a time. Inside a function that is FAREFLOW_ALSO_AVX2 they take one instruction, and they
// round alike on every processor.
namespace fareflow {

using Doubles = double __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double)), may_alias));

/// It and the three that follow it.
[[gnu::always_inline]] inline Doubles& four_from(double& first) { return reinterpret_cast<Doubles&>(first); }
[[gnu::always_inline]] inline const Doubles& four_from(const double& first) {
  return reinterpret_cast<const Doubles&>(first);
}

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// Adds `factor` times each value to its sum.
[[gnu::always_inline]] inline void add_multiple(std::span<const double> values, double factor,
                                                std::span<double> sums) {
  std::size_t i = 0;
  for (; i + 4 <= sums.size(); i += 4) four_from(sums[i]) += factor * four_from(values[i]);
  for (; i < sums.size(); ++i) sums[i] += factor * values[i];
}

}  // namespace fareflow
