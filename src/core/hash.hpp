#pragma once

#include <cstdint>
#include <string_view>

namespace fareflow {

/// XXH3. It places people in buckets and checks stored columns, so it must never change.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// SplitMix64's finaliser: every bit of the result depends on every bit of `value`.
constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

inline constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t value) {
  return mix((hash + 1) * kGoldenRatio + value);
}

}  // namespace fareflow
