#include "learn/forest_bins.hpp"

#include <algorithm>
#include <limits>

namespace fareflow {

Binning::Binning(std::span<const float> values, std::size_t features) : upper_keys_(features) {
  std::vector<std::uint32_t> counts(features * kKeys);
  for (std::size_t row = 0; row < values.size(); row += features) {
    for (std::size_t feature = 0; feature < features; ++feature) {
      ++counts[feature * kKeys + key_of(values[row + feature])];
    }
  }
  for (std::size_t feature = 0; feature < features; ++feature) {
    const auto count = std::span(counts).subspan(feature * kKeys, kKeys);
    auto& upper = upper_keys_[feature];
    std::size_t rows_left = values.size() / features, in_bin = 0;
    auto keys_left = kKeys - std::ranges::count(count, 0U);
    for (std::size_t key = 0; key < kKeys && keys_left > 1; ++key) {
      if (count[key] == 0) continue;
      in_bin += count[key];
      --keys_left;
      // Each bin takes its share of what is left, so that a very common value wastes none.
      const std::size_t bins_left = 256 - upper.size();
      if (keys_left >= bins_left && in_bin * bins_left < rows_left) continue;
      upper.push_back(static_cast<std::uint16_t>(key));
      rows_left -= in_bin;
      in_bin = 0;
    }
  }
  tabulate();
}

void Binning::tabulate() {
  bins_.resize(features() * kKeys);
  for (std::size_t feature = 0; feature < features(); ++feature) {
    Bin* const table = &bins_[feature * kKeys];
    Bin bin = std::numeric_limits<Bin>::min();
    std::size_t first = 0;
    for (const std::size_t upper : upper_keys_[feature]) {
      std::fill(table + first, table + upper + 1, bin++);
      first = upper + 1;
    }
    std::fill(table + first, table + kKeys, bin);
  }
}

}  // namespace fareflow
