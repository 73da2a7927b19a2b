#pragma once

#include <string>
#include <vector>

#include "output/filter.hpp"
#include "output/formats/gtfs.hpp"

namespace fareflow::output {

struct ExportOptions {
  std::string results;
  std::string table;
  std::string file;  ///< its ending picks the format; empty for CSV on standard output
  std::vector<std::string> columns;
  RowChoice rows;
  bool pseudonyms = false;
  std::string key_file;         ///< implies `pseudonyms`
  std::string scratch;          ///< unless set, the file's folder or the temporary one
  std::vector<std::string> by;  ///< the columns that tell OMX matrices apart
  Agency agency;
};

/// A file appears only when it is whole, and one that tells of single people is readable by its owner alone.
/// Returns what the user should know of it, a line each.
std::vector<std::string> export_table(const ExportOptions& options);

/// A line for each table, by name: its name, rows and digest.
std::string list_tables(const std::string& results);

}  // namespace fareflow::output
