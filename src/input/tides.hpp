#pragma once

#include <string>
#include <vector>

#include "input/reshape.hpp"

// TIDES `fare_transactions`, read as taps.
namespace fareflow::input {

/// Whether these are the keys of its header.
bool is_tides(const InputSchema& schema, const std::vector<std::string>& keys);
/// Gives the roles that the job leaves open their TIDES columns.
void bind_tides(Binding& binding, const std::vector<std::string>& keys, const InputSchema& schema,
                const Layout& layout);
/// Makes a row for each rider of each transaction.
void read_tides(Block& source, const Binding& binding, MadeRows& made);

}  // namespace fareflow::input
