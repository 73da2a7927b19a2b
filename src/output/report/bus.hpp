#pragma once

#include <cstdint>
#include <vector>

#include "output/report/sheet.hpp"

namespace fareflow::output::report {

/// The areas where commuters live and work, and the routes with most riders, as far as the results have them.
std::vector<Sheet> bus_sheets(const store::Results& results, std::int64_t min_people);

}  // namespace fareflow::output::report
