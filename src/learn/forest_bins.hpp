#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace fareflow {

/// A feature's value as its place among up to 256 quantiles. Signed, because every processor can compare
/// signed bytes in bulk.
using Bin = std::int8_t;

/// Turns features into bins with one look-up each. It sees the leading 8 significant bits of a value, so
/// whole numbers up to 256 stay apart; centre a feature that varies little about a large mean. NaN is lowest.
class Binning {
 public:
  Binning() = default;
  /// `values` is row-major.
  Binning(std::span<const float> values, std::size_t features);

  std::size_t features() const { return upper_keys_.size(); }
  Bin bin(std::size_t feature, float value) const { return bins_[feature * kKeys + key_of(value)]; }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & upper_keys_;
    if constexpr (Archive::is_loading::value) tabulate();
  }

 private:
  static constexpr std::size_t kKeys = 1 << 16;

  /// Keys are ordered as their values are.
  static std::uint16_t key_of(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
    return value != value ? 0 : (bits >> 31 != 0 ? ~bits : bits | 1U << 31) >> 16;
  }
  void tabulate();

  std::vector<std::vector<std::uint16_t>> upper_keys_;  ///< of each feature's bins but the last
  std::vector<Bin> bins_;
};

}  // namespace fareflow
