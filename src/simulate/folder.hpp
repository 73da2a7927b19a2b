#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace fareflow::simulate {

/// Where generated files go. They are written as drafts, by any number of processes, and get their names only
/// when all are whole. A list in the folder holds the size and a checksum of each, so that a later run can
/// tell them from the user's own files.
class Folder {
 public:
  explicit Folder(std::string path) : path_(std::move(path)) {}

  /// Makes the folder and empty drafts. Throws InputError, and changes nothing, if one of the names is taken
  /// by a file that was not generated or has been edited since.
  void begin(std::span<const std::string> names) const;
  void write(const std::string& name, std::int64_t offset, std::string_view text) const;
  void commit(std::span<const std::string> names) const;
  /// Removes the drafts, if it can.
  void abandon(std::span<const std::string> names) const;

 private:
  std::string path_of(const std::string& name) const { return path_ + "/" + name; }
  std::string draft_of(const std::string& name) const { return path_of("." + name + ".draft"); }

  std::string path_;
};

}  // namespace fareflow::simulate
