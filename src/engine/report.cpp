#include "engine/report.hpp"

#include "engine/job_keys.hpp"

namespace fareflow::engine {
std::vector<Setting> report_settings(ReportSettings& report) {
  static const std::vector<std::string> kLanguages{"en", "zh"};
  return {
      word_setting(
          "report.language", kLanguages, "In which it opens. A button switches to the other.",
          [&report](int place) { report.language = kLanguages[place]; },
          [&report] { return report.language == kLanguages[0] ? 0 : 1; }),
      setting("report.title", report.title, "Its heading."),
      setting("report.min_people", report.min_people, "Smaller groups are hidden.", kFromOne),
  };
}

ReportSettings stored_report_settings(const std::string& job_yaml) {
  ReportSettings report;
  const JobKeys keys = keys_in(job_yaml);
  for (const Setting& each : report_settings(report)) {
    if (const auto value = keys.find(each.key); value != keys.end()) each.assign(value->second);
  }
  return report;
}

}  // namespace fareflow::engine
