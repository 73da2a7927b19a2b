#pragma once

#include <string>

#include "output/selection.hpp"

namespace fareflow::output {

/// Typed columns with nulls for what is unknown. The file at `path` keeps its permissions.
void write_parquet(Selection& table, const std::string& path);

}  // namespace fareflow::output
