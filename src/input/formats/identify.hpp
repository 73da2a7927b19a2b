#pragma once

#include <vector>

#include "input/layout.hpp"
#include "input/schema.hpp"

namespace fareflow::input {

/// The tables that a file holds for an input: itself, a zip's members or a workbook's sheets. The first bytes
/// tell the format, since endings mislead: many an `.xls` is text, and many a `.gz` was unpacked on its way.
std::vector<InputFile> tables_in(const InputFile& file, const InputSchema& schema, const Layout& layout);

/// Whether it is the zip of a GTFS feed.
bool holds_feed(const InputFile& file);

/// What follows the last slash.
std::string_view base_name(std::string_view path);

}  // namespace fareflow::input
