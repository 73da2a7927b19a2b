#pragma once

#include <string_view>

#include "input/formats/sheet.hpp"

namespace fareflow::input {

/// Whether these first bytes are those of an OpenStreetMap extract, as PBF or XML.
bool starts_osm(std::string_view start);

/// The roads that a bus may use, as rows of the input `roads` below a header. The program `osmium` reads the
/// file, and must be on PATH.
NextRow osm_roads(const InputFile& file);

}  // namespace fareflow::input
