#pragma once

#include <vector>

#include "core/geography.hpp"
#include "engine/context.hpp"

namespace fareflow::stages {

/// By station code: the first position that `stations` gives, or else `network`.
inline std::vector<Position> station_positions(const engine::Context& context) {
  std::vector<Position> positions(context.names().count<Station>());
  for (const char* input : {"stations", "network"}) {
    const input::Rows& rows = context.rows(input);
    const input::Column station = rows["station"], lat = rows["lat"], lon = rows["lon"];
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (!positions[station[row]].known()) positions[station[row]] = {lat.number(row), lon.number(row)};
    }
  }
  return positions;
}

}  // namespace fareflow::stages
