#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "engine/inputs.hpp"
#include "engine/job.hpp"

// The days on which a job's records fall.
namespace fareflow::engine {

/// From the first to the last day of an input's records: service days for cards.
DayRange days_of(const input::InputSchema& schema, const input::Account& account, const Job& job);

/// The job's, unless the cards' records have dates alone: those read as midnight, and would belong to the day
/// before.
Seconds service_day_start_for(const Job& job, const Inputs& inputs);

/// Throws if the job's period leaves out every record.
void refuse_empty_period(const Job& job, const Inputs& inputs);

/// Of some days, those on which these inputs are not nearly empty, rising. Without a mode, all records count.
std::vector<Day> full_days(const Job& job, const Inputs& inputs, std::span<const std::string_view> names,
                           DayRange days, std::optional<Mode> mode);

/// What an update keeps of `previous`, and what the job's results will hold with its own cards and counts.
HeldRecords records_taken_over(const Job& job);
HeldRecords records_held(const Job& job, const Inputs& inputs);

}  // namespace fareflow::engine
