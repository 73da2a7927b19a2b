#pragma once

#include <functional>
#include <string_view>

#include "store/results.hpp"

namespace fareflow::output {

enum class Audience {
  programs,      ///< values verbatim
  spreadsheets,  ///< a byte-order mark, and an apostrophe before text that would be run as a formula
};

/// The table with a header, in pieces of bounded size.
void write_csv(store::TableReader& table, Audience audience,
               const std::function<void(std::string_view)>& write);

}  // namespace fareflow::output
