#pragma once

#include <string>

#include "output/report/sheet.hpp"

namespace fareflow::output::report {

/// The folder's timings.csv; no rows if that is gone. Many ranks are joined in groups, with their mean time
/// and their highest memory.
Sheet timings_sheet(const std::string& folder);

}  // namespace fareflow::output::report
