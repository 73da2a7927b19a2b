#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/settings.hpp"

namespace fareflow::engine {

/// The job's section `report`. No stage depends on it, so a change recomputes nothing.
struct ReportSettings {
  std::string language = "en";
  std::string title;
  std::int64_t min_people = 10;
};

std::vector<Setting> report_settings(ReportSettings& report);
/// Those of a job as its manifest stores it.
ReportSettings stored_report_settings(const std::string& job_yaml);

/// Such a stage sums up others for the report, and is chosen whenever all that it needs are.
inline bool serves_report(std::string_view stage) { return stage.starts_with("report_"); }

}  // namespace fareflow::engine
