#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fareflow::input {

struct Record {
  std::vector<std::string> cells;
  std::size_t bytes = 0;  ///< with its line end; 0 if the text ends before the record does
};

/// The text's first record. It is slow: for headers and odd rows.
Record split_record(std::string_view text, char delimiter);

}  // namespace fareflow::input
