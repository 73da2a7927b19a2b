#pragma once

#include <span>
#include <string_view>

#include "core/time.hpp"

namespace fareflow::input {

/// `YYYY-MM-DD HH:MM:SS` or `YYYY-MM-DD` alone, quickly; kNoTime for anything else.
Seconds parse_usual_time(std::string_view text);

/// The same for many, and quicker still.
void parse_usual_times(std::span<const std::string_view> texts, Seconds* times);

}  // namespace fareflow::input
