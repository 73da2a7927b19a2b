#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace fareflow::input {

/// Some stretches of a file, each from a place up to another. They may overlap.
struct Stretches {
  std::map<std::int64_t, std::int64_t> ends;  ///< by first place

  void add(std::int64_t first, std::int64_t end) { ends[first] = std::max(ends[first], end); }
  bool cover(std::int64_t first, std::int64_t end) const {
    for (const auto& [from, to] : ends) {
      if (from <= first) first = std::max(first, to);
    }
    return first >= end;
  }
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & ends;
  }
};

}  // namespace fareflow::input
