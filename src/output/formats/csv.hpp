#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "output/draft.hpp"
#include "output/selection.hpp"

namespace fareflow::output {

enum class Audience {
  programs,      ///< values verbatim
  spreadsheets,  ///< a byte-order mark, and an apostrophe before text that would be run as a formula
};

/// One cell, in quotes if it needs them.
std::string csv_cell(std::string_view text, Audience audience);

struct CsvWritten {
  std::int64_t rows = 0;
  bool numeric_texts = false;  ///< a spreadsheet would round some, or drop their leading zeros
};

/// The table with a header, in pieces of bounded size.
CsvWritten write_csv(Selection& table, Audience audience, const Write& write);

}  // namespace fareflow::output
