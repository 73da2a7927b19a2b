#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/declaration.hpp"
#include "input/layout.hpp"
#include "input/schema.hpp"

namespace fareflow::engine {

/// When the records fall that some results hold.
struct HeldRecords {
  Seconds service_day_start = 0;
  std::map<std::string, RecordsByDate> by_kind;  ///< `cards`, or an input of counts

  static std::string kind_of(const input::InputSchema& input) {
    return input.space == input::Space::cards ? kCards : input.name;
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & service_day_start & by_kind;
  }
};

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

  HeldRecords held;  ///< what an update takes over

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
