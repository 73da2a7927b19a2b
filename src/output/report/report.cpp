#include "output/report/report.hpp"

#include <cstdio>
#include <stdexcept>
#include <string_view>

#include <fmt/format.h>

#include "engine/report.hpp"
#include "output/draft.hpp"
#include "output/report/contents.hpp"
#include "output/report/json.hpp"

namespace fareflow::output {
namespace {

// page.cmake makes these of the files in page/: kPageHead, kPageTail and kVersions.
#include "report_page.inc"

std::string report_path(const std::string& results) { return results + "/report.html"; }

}  // namespace

void write_report(const ReportOptions& options) {
  const store::Results results(options.results);
  const std::string file = options.file.empty() ? report_path(options.results) : options.file;
  if (file != report_path(options.results)) folder_outside(options.results, file);
  engine::ReportSettings settings = engine::stored_report_settings(results.manifest().job);
  if (!options.language.empty()) settings.language = options.language;
  if (!options.title.empty()) settings.title = options.title;

  std::string page(kPageHead);
  const auto member = [&](std::string_view key, std::string_view text) {
    report::append_string(page, key);
    page += ':';
    report::append_string(page, text);
    page += ',';
  };
  page += '{';
  member("language", settings.language);
  member("title", settings.title);
  member("job", results.manifest().job);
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
