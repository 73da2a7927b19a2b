#pragma once

#include <string>
#include <vector>

#include "output/draft.hpp"
#include "output/filter.hpp"

namespace fareflow::output {

/// What a feed must state, and fare records do not tell. Each may be empty.
struct Agency {
  std::string name;
  std::string url;
  std::string timezone;
};

/// The custom bus routes as a zipped GTFS feed that runs from Monday to Friday. The choice's dates bound the
/// service, and its conditions apply to `bus_timetables`. Returns what had to be assumed, a line each.
std::vector<std::string> write_gtfs(const store::Results& results, const std::string& table,
                                    const RowChoice& choice, Agency agency, const Write& write);

}  // namespace fareflow::output
