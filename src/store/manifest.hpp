#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/schema.hpp"

namespace fareflow::store {

/// Raise it with any change to the manifest, the layout of the files, the digest or the buckets, and teach
/// the readers the old format.
inline constexpr int kFormatVersion = 1;

struct TableEntry {
  TableSchema schema;  ///< without the columns' names, which lie in the file
  std::int64_t rows = 0;
  std::uint64_t digest = 0;
};

/// Rows of an input that met one fate, such as "tickets, ignored, refunded".
struct RowCount {
  std::string input;
  std::string outcome;
  std::string reason;
  std::int64_t rows = 0;
};

struct StageEntry {
  std::string name;
  std::uint64_t fingerprint = 0;  ///< of the build, the settings and the inputs; never of the ranks
  std::string file;               ///< empty for a stage that stores nothing
  std::int64_t file_bytes = 0;
  std::optional<std::uint64_t> model_hash;
  std::vector<TableEntry> tables;
  std::vector<RowCount> counts;
  /// Other files of the folder in which its rows lie, with their sizes: see Splice.
  std::map<std::string, std::int64_t> sources;
};

/// What a results folder holds. Whatever it does not name does not count.
struct Manifest {
  std::string job;  ///< the settings that the run had, as YAML
  std::vector<StageEntry> stages;
  std::vector<std::string> sources;  ///< the job file and its inputs, from the results folder

  const StageEntry* find(const std::string& stage) const;
  /// Both are null if there is no such table.
  std::pair<const StageEntry*, const TableEntry*> find_table(std::string_view table) const;
};

std::string to_json(const Manifest& manifest);
/// `path` is for messages.
Manifest manifest_from_json(const std::string& json, const std::string& path);

}  // namespace fareflow::store
