#pragma once

#include <string>
#include <vector>

#include "cli/init_guess.hpp"

namespace fareflow::cli {

/// As YAML reads them back.
std::string scalar(const std::string& text);
std::string one_or_list(std::vector<std::string> texts);

/// The settings for one table. A line that the user must or should look at says EDIT or GUESS.
std::vector<std::string> block_lines(const TableProfile& table, Guess guess);

}  // namespace fareflow::cli
