#pragma once

#include <functional>
#include <string>
#include <vector>

#include <yaml-cpp/yaml.h>

#include "engine/job.hpp"

namespace fareflow::engine {

/// A job file's YAML, and the ways of reading it that say where it is wrong.
class JobFile {
 public:
  /// A value, and the dotted key that leads to it.
  struct Entry {
    std::string key;
    YAML::Node node;
    int line = 0;      ///< 0 if an override gave it
    std::string leaf;  ///< the key's last part
  };

  JobFile(std::string path, const std::vector<std::string>& overrides);

  Entry root() const { return {"", root_, 1}; }
  /// A map's entries. Unless `known` is empty, any other key is an error that names the nearest of them.
  std::vector<Entry> entries(const Entry& map, const std::vector<std::string>& known) const;
  std::string scalar(const Entry& entry) const;
  /// A list, a single value as a list of one, or nothing as an empty list.
  std::vector<std::string> scalars(const Entry& entry) const;
  void assign(const Entry& entry, const Setting& setting) const;

  /// As the program must open it: relative to the job file, with `~` as the home folder.
  std::string resolve(const std::string& path) const;
  /// The files that a path or a pattern names, sorted. With `feeds`, a folder stands for its `.txt` files.
  std::vector<input::InputFile> find_files(const Entry& entry, const std::string& pattern,
                                           bool feeds = false) const;
  [[noreturn]] void fail(const Entry& entry, const std::string& message) const;

 private:
  void apply(const std::string& override);

  std::string path_;
  std::string folder_;  ///< empty, or with a slash at its end
  YAML::Node root_;
  std::vector<std::string> overridden_;
};

/// Reads the section `inputs` into the job.
void read_inputs(const JobFile& file, const JobFile::Entry& section, Job& job);

}  // namespace fareflow::engine
