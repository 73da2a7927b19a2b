#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

#include "core/hash.hpp"

namespace fareflow {

/// Random numbers that depend on (seed, stream, entity) alone, so an entity draws the same ones on any rank.
/// The distributions are written out because those of <random> differ between standard libraries.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view stream, std::uint64_t entity)
      : state_(combine(hash_bytes(stream, seed), entity)) {}

  std::uint64_t bits() { return mix(state_ += kGoldenRatio); }
  /// In [0, 1).
  double uniform() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// In [0, count).
  std::int64_t below(std::int64_t count) {
    return static_cast<std::int64_t>(uniform() * static_cast<double>(count));
  }
  /// In [low, high].
  std::int64_t between(std::int64_t low, std::int64_t high) { return low + below(high - low + 1); }
  bool chance(double probability) { return uniform() < probability; }
  double exponential(double mean) { return -mean * std::log(1 - uniform()); }
  double normal(double mean, double deviation) {
    const double radius = std::sqrt(exponential(2));
    return mean + deviation * radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t state_;
};

}  // namespace fareflow
