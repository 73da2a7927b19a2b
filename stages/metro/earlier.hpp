#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/context.hpp"
#include "store/results.hpp"

// What an update takes over from the job's `previous` results.
namespace fareflow::stages {

/// Today's code for each station of the earlier results. Codes keep their order.
std::vector<Station> station_codes(const engine::Context& context, const store::Results& earlier);

/// Keeps a stage's counts for a later update. `basis` spells the settings and inputs that give them their
/// shape.
void keep_counts(engine::Context& context, std::string counts, std::string_view basis);
/// Nothing if `stage` kept none, or on another basis.
std::optional<std::string> find_earlier_counts(const engine::Context& context, const std::string& stage,
                                               std::string_view basis);
/// Throws an InputError in those cases.
std::string earlier_counts(const engine::Context& context, const std::string& stage, std::string_view basis);

/// The days of a tally's table, with those that an update takes over.
DayRange tally_days(engine::Context& context, const std::string& stage, std::string_view basis);

/// Visits the rows of some buckets of an earlier table that has a column `date`, if the update keeps their
/// day. It gives the values of `columns`, with today's codes for stations.
void for_each_earlier_row(const engine::Context& context, std::string_view table, int first_bucket,
                          int end_bucket, std::initializer_list<std::string_view> columns,
                          const std::function<void(Day, const Value*)>& visit);

}  // namespace fareflow::stages
