#include "output/report/report.hpp"

#include <cstdio>
#include <ranges>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "engine/job_keys.hpp"
#include "engine/report.hpp"
#include "output/draft.hpp"
#include "output/report/contents.hpp"
#include "output/report/json.hpp"

namespace fareflow::output {
namespace {

// page.cmake makes these of the files in page/: kPageHead, kPageTail and kVersions.
#include "report_page.inc"

std::string report_path(const std::string& results) { return results + "/report.html"; }

/// A report is passed on, and a whole path tells of its maker's machine and name.
std::string without_folders(const std::string& job_yaml) {
  std::string lines;
  for (const auto& [key, value] : engine::keys_in(job_yaml)) {
    lines += (lines.empty() ? "" : "\n") + key + ": ";
    for (bool first = true; const auto part : std::views::split(value, std::string_view(", "))) {
      const std::string_view item(part.begin(), part.end());
      const bool is_whole_path = item.size() > 2 && (item.starts_with('/') || item.starts_with("~/"));
      lines.append(std::exchange(first, false) ? "" : ", ")
          .append(is_whole_path ? "…" : "")
          .append(is_whole_path ? item.substr(item.rfind('/', item.size() - 2)) : item);
    }
  }
  return lines;
}

}  // namespace

void write_report(const ReportOptions& options) {
  const store::Results results(options.results);
  const std::string file = options.file.empty() ? report_path(options.results) : options.file;
  if (file != report_path(options.results)) folder_outside(results, file);
  engine::ReportSettings settings = engine::stored_report_settings(results.manifest().job);
  if (!options.language.empty()) settings.language = options.language;
  if (!options.title.empty()) settings.title = options.title;

  std::string page(kPageHead);
  const auto member = [&](std::string_view key, std::string_view text) {
    append_json_string(page, key);
    page += ':';
    append_json_string(page, text);
    page += ',';
  };
  page += '{';
  member("language", settings.language);
  member("title", settings.title);
  member("job", without_folders(results.manifest().job));
  page += fmt::format(R"("minPeople":{},"versions":{},"tables":{{)", settings.min_people, kVersions);
  for (const report::Sheet& sheet : report::contents(results, options.results, settings.min_people)) {
    page += page.back() == '{' ? "\n" : ",\n";
    report::append_sheet(page, sheet);
  }
  page.append("}}").append(kPageTail);
  Draft draft(file, false);
  draft.write(page);
  draft.commit();
}

void report_run(const std::string& results) try {
  std::remove(report_path(results).c_str());
  write_report({.results = results});
} catch (const std::exception& error) {
  throw std::runtime_error(
      fmt::format("cannot write the report: {}. The results are stored, and `fareflow report {}` tries again",
                  error.what(), results));
}

}  // namespace fareflow::output
