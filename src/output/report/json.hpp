#pragma once

#include <string>

#include "output/report/sheet.hpp"

// JSON that can stand inside a script element.
namespace fareflow::output::report {

/// As a member of an object, in the form that page/data.js reads. It holds only the names that its rows use.
void append_sheet(std::string& json, const Sheet& sheet);

}  // namespace fareflow::output::report
