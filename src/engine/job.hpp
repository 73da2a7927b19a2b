#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/settings.hpp"
#include "input/layout.hpp"

namespace fareflow::engine {

/// The settings that belong to no one stage. job_settings() explains each.
struct Job {
  std::string output;
  std::vector<std::string> calendars;
  DayRange period{new_year(kFirstYear), new_year(kLastYear + 1) - 1};
  std::string previous;
  bool update = false;
  std::vector<Day> replace_days;
  input::Overlap held_records = input::Overlap::refuse;
  Seconds service_day_start = 3 * kHour;
  std::string timezone;
  std::uint64_t seed = 1;
  double max_rejected = 0.05;
  std::int64_t memory_per_rank = 0;
  std::string scratch;
  Seconds checkpoint_seconds = 300;
  std::int64_t read_bytes = 1 << 20;
  std::int64_t exchange_bytes = 16 << 20;
  int slice_rows = 2048;

  std::map<std::string, std::vector<input::Layout>> inputs;  ///< with calendar files as the input `calendar`
  std::set<std::string> keys;                                ///< of the settings that the job gives
  std::string yaml;                                          ///< with the overrides

  std::shared_ptr<const HeldDays> held;  ///< what an update takes over; else null

  /// Whether an update takes the day over from `previous`.
  bool keeps_earlier(Day day) const {
    return period.contains(day) && std::ranges::count(replace_days, day) == 0;
  }
};

std::vector<Setting> job_settings(Job& job);
/// The plain keys of an input's block.
std::vector<Setting> layout_settings(input::Layout& layout);

/// Reads a job file, and sets the fields that `stage_settings` are bound to; their keys must be whole.
/// An override is `KEY=VALUE`, with dots between the parts of the key.
Job load_job(const std::string& path, const std::vector<std::string>& overrides,
             const std::vector<const Setting*>& stage_settings);

}  // namespace fareflow::engine
