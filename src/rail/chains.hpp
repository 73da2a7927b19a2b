#pragma once

#include <array>
#include <span>
#include <string_view>

#include "rail/rings.hpp"

namespace fareflow::rail {

enum class ChainType : std::uint8_t { dandelion, lantern_lily, lotus, carnation, sunflower, agapanthus };
inline constexpr std::array<std::string_view, 6> kChainTypeNames = {
    "dandelion", "lantern_lily", "lotus", "carnation", "sunflower", "agapanthus"};

struct ChainSettings {
  int sunflower_destinations = 3;
  int sunflower_days = 60;
};

/// The type of a chain: the rings that a passenger starts in one year.
ChainType chain_type(std::span<const Ring> chain, const ChainSettings& settings = {});

/// Calls `visit(chain)` with the rings of each year in which one starts.
template <class Visit>
void for_each_chain(std::span<const Ring> rings, Visit visit) {
  for (std::size_t first = 0, end = 0; first < rings.size(); first = end) {
    while (end < rings.size() && rings[end].year == rings[first].year) ++end;
    visit(rings.subspan(first, end - first));
  }
}

}  // namespace fareflow::rail
