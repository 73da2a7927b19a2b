#pragma once

#include <cstdint>

#include "output/draft.hpp"
#include "output/selection.hpp"

namespace fareflow::output {

/// What Excel's sheet holds below a header.
inline constexpr std::int64_t kSheetRows = (1 << 20) - 1;

/// A workbook without formulas, in which ids and names are text and dates are dates. A long table goes on in
/// further sheets. Returns their number.
int write_xlsx(Selection& table, const Write& write);

}  // namespace fareflow::output
