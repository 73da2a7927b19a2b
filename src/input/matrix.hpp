#pragma once

#include <span>
#include <string>
#include <vector>

#include "input/reshape.hpp"

// A wide OD matrix, read as od_counts.
namespace fareflow::input {

/// If the header names destinations, binds the roles that are left to its cells. `below` are the first rows
/// under the header.
void bind_matrix(Binding& binding, std::span<const std::vector<std::string>> below, const InputSchema& schema,
                 const Layout& layout);
/// Makes a row for each cell that has a value. Returns how many totals and repeated headers it passed over.
std::int64_t read_matrix(Block& source, const Binding& binding, const InputSchema& schema, MadeRows& made);

}  // namespace fareflow::input
