#pragma once

#include "input/formats/window.hpp"
#include "input/layout.hpp"

namespace fareflow::input {

/// The content of a gzip stream of one or more members, by ISA-L, which is three times as fast as zlib.

ReadBytes gunzip(ReadBytes packed, const InputFile& file);

}  // namespace fareflow::input
