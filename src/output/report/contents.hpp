#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "output/report/sheet.hpp"

namespace fareflow::output::report {

/// All the data that the page gets of the results in `folder`, without groups of fewer than `min_people`.
std::vector<Sheet> contents(const store::Results& results, const std::string& folder,
                            std::int64_t min_people);

}  // namespace fareflow::output::report
