#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "output/selection.hpp"

namespace fareflow::output {

/// Writes a table of pairs as OMX, over the places in the chosen rows: a matrix for each chosen column and
/// each combination of values in the columns `by`. Returns the number of rows left out for lack of a place.
std::int64_t write_matrices(const store::Results& results, const std::string& table, Choice choice,
                            const std::vector<std::string>& by, const std::string& path);

}  // namespace fareflow::output
