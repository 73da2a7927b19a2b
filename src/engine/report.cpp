#include "engine/report.hpp"

#include <yaml-cpp/yaml.h>

#include "core/text.hpp"

namespace fareflow::engine {
namespace {

/// Finds a key as JobFile does: in any Unicode form, and also in a map that `<<` merges in.
YAML::Node stored_value(const YAML::Node& map, const std::string& key) {
  if (!map.IsMap()) return {};
  for (const auto& pair : map) {
    if (normalise(pair.first.Scalar()) == key) return pair.second;
  }
  return map["<<"] ? stored_value(map["<<"], key) : YAML::Node();
}

}  // namespace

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
  const YAML::Node section = stored_value(YAML::Load(job_yaml), "report");
  for (const Setting& each : report_settings(report)) {
    const YAML::Node value = stored_value(section, each.key.substr(each.key.find('.') + 1));
    if (value.IsScalar()) each.assign(value.Scalar());
  }
  return report;
}

}  // namespace fareflow::engine
