#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "input/sample.hpp"

namespace fareflow::cli {

enum class Content { empty, time, date, clock, whole, decimal, text };

/// What a column's first values look like.
struct ColumnProfile {
  std::string name;  ///< as a job gives it: the header, or the position
  std::string key;   ///< empty without a header
  Content content = Content::empty;
  std::map<std::string, std::size_t> values;
  std::size_t filled = 0;
  std::uint32_t clues = 0;
  bool needs_date_order = false;
  bool in_utc = false;
};

struct TableProfile {
  std::vector<std::string> header;  ///< empty if there is none
  input::Grid rows;
  std::vector<ColumnProfile> columns;
};

/// Finds the header, if there is one, and looks at the columns below it.
TableProfile profile(input::Preview preview);

}  // namespace fareflow::cli
