#pragma once

#include <string>

namespace fareflow::output {

struct ExportOptions {
  std::string results;
  std::string table;
  std::string file;  ///< empty for standard output
};

/// A file appears only when it is whole, and one that tells of single people is readable by its owner alone.
void export_table(const ExportOptions& options);

/// A line for each table, by name: its name, rows and digest.
std::string list_tables(const std::string& results);

}  // namespace fareflow::output
