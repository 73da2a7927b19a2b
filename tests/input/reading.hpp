#pragma once

#include <string>
#include <vector>

#include "input/layout.hpp"

namespace fareflow::testing {

using Lines = std::vector<std::string>;

struct Reading {
  Lines rows;     ///< sorted, as show_rows() writes them
  Lines rejects;  ///< `LINE: reason`, by file and line
  std::int64_t ignored = 0;
  std::string refusal;
  Lines emptied;  ///< `COUNT from LINE: reason`, for each kind of optional cell that could not be read

  bool operator==(const Reading&) const = default;
};

/// Reads the texts as the files a, b, c... on one rank. It also reads them on two and three, in ranges so
/// small that every row meets a boundary, and fails the test unless the outcome is the same and the account
/// adds up.
Reading read(const std::string& input, const Lines& texts, const input::Layout& layout = {});

}  // namespace fareflow::testing
