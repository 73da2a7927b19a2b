#pragma once

#include <string>

namespace fareflow::output {

/// One person's records, each decision about them and its reason. It reads only that person's bucket.
std::string explain(const std::string& results, const std::string& id);

}  // namespace fareflow::output
