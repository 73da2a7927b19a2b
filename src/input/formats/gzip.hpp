#pragma once

#include <string>

#include "input/formats/window.hpp"

namespace fareflow::input {

/// The content of a gzip stream of one or more members, by ISA-L, which is three times as fast as zlib.
/// `name` is for messages.
ReadBytes gunzip(ReadBytes packed, const std::string& name);

}  // namespace fareflow::input
