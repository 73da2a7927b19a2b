#pragma once

#include <string>

#include "core/time.hpp"

namespace fareflow::testing {

/// `YYYY-MM-DD`
inline Day day(const std::string& text) {
  return to_day({std::stoi(text.substr(0, 4)), std::stoi(text.substr(5, 2)), std::stoi(text.substr(8, 2))})
      .value();
}

/// `YYYY-MM-DD`, `YYYY-MM-DD HH:MM` or `YYYY-MM-DD HH:MM:SS`
inline Seconds at(const std::string& text) {
  const auto part = [&](std::size_t start) {
    return text.size() > start ? std::stoi(text.substr(start, 2)) : 0;
  };
  return start_of(day(text)) + part(11) * kHour + part(14) * kMinute + part(17);
}

}  // namespace fareflow::testing
