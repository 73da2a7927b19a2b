#pragma once

#include <string>

namespace fareflow::output {

/// What is empty is taken from the job that made the results.
struct ReportOptions {
  std::string results;
  std::string language;
  std::string title;
  std::string file;
};

/// Writes one page that needs nothing else, in one step.
void write_report(const ReportOptions& options);

/// Writes the report of results that were just committed. That of the earlier results goes first, so that a
/// failure cannot leave it beside the new ones.
void report_run(const std::string& results);

}  // namespace fareflow::output
