#include "engine/job_file.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace fareflow::engine {
namespace {

std::string escape_pattern(const std::string& text) {
  std::string escaped;
  for (const char c : text) escaped.append(std::strchr("*?[]\\", c) != nullptr ? "\\" : "").push_back(c);
  return escaped;
}

/// Web pages leave no-break spaces in what is copied from them, and yaml-cpp takes no lone CR for a line end.
std::string mend_typing(std::string text) {
  if (text.find('\0') != std::string::npos) return text;  // UTF-16, which yaml-cpp decodes
  for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string::npos;) text.replace(at, 2, " ");
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

std::vector<std::string> matching_paths(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, globfree);
  if (glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) != 0) return {};
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

JobFile::JobFile(std::string path, const std::vector<std::string>& overrides)
    : path_(std::move(path)), folder_(path_.substr(0, path_.rfind('/') + 1)) {
  try {
    auto documents = YAML::LoadAll(mend_typing(read_file(path_)));
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() != 1 || !documents[0].IsMap()) {
      throw InputError(path_ + " must hold one set of `key: value` lines, with at least `inputs:`");
    }
    root_ = documents[0];
  } catch (const YAML::Exception& error) {
    throw InputError(
        fmt::format("{} line {}: this is not YAML ({}). Indent with spaces, and put a space after each colon",
                    path_, error.mark.line + 1, error.msg));
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
  for (const std::string& override : overrides) apply(override);
}

void JobFile::apply(const std::string& override) {
  const std::size_t equals = override.find('=');
  if (equals == std::string::npos || equals == 0)
    throw InputError("--set " + override + ": write KEY=VALUE, as in rings.method=plain");
  const std::string key = override.substr(0, equals);
  overridden_.push_back(key);
  try {
    YAML::Node node = root_;
    std::size_t start = 0;
    for (std::size_t dot = 0; (dot = key.find('.', start)) != std::string::npos; start = dot + 1) {
      YAML::Node child = node[key.substr(start, dot - start)];
      // An input in its short form becomes a block, to take the new key.
      const bool short_form = child.IsScalar() || (child.IsSequence() && child[0].IsScalar());
      if (short_form && key.starts_with("inputs.") && start == std::strlen("inputs.")) {
        YAML::Node block;
        block["path"] = YAML::Clone(child);
        child = block;
      }
      if (child.IsDefined() && !child.IsMap() && !child.IsNull()) {
        throw InputError(fmt::format("--set {}: {} holds no keys", override, key.substr(0, dot)));
      }
      node.reset(child);
    }
    node[key.substr(start)] = YAML::Load(override.substr(equals + 1));
  } catch (const YAML::Exception& error) {
    throw InputError(
        fmt::format("--set {}: the value is not YAML ({}); put it in quotes", override, error.msg));
  }
}

void JobFile::fail(const Entry& entry, const std::string& message) const {
  const bool overridden = entry.line == 0 || std::ranges::any_of(overridden_, [&](const std::string& key) {
                            return (entry.key + ".").starts_with(key + ".");
                          });
  throw InputError(overridden ? "--set: " + message
                              : fmt::format("{} line {}: {}", path_, entry.line, message));
}

std::vector<JobFile::Entry> JobFile::entries(const Entry& map, const std::vector<std::string>& known) const {
  if (map.node.IsNull()) return {};
  if (!map.node.IsMap()) fail(map, map.key + " must hold `key: value` pairs");
  std::vector<Entry> entries;
  std::vector<Entry> merged;
  for (const auto& pair : map.node) {
    const std::string leaf = normalise(pair.first.Scalar());
    const Entry entry{map.key.empty() ? leaf : map.key + "." + leaf, pair.second, pair.first.Mark().line + 1,
                      leaf};
    if (leaf == "<<") {
      merged = this->entries({map.key, pair.second, entry.line}, known);
      continue;
    }
    if (!known.empty() && std::ranges::count(known, leaf) == 0) {
      fail(entry, fmt::format("unknown key '{}'; the nearest known one is '{}'", entry.key,
                              nearest(fold(leaf), known)));
    }
    if (std::ranges::count(entries, leaf, &Entry::leaf) > 0) fail(entry, entry.key + " is given twice");
    entries.push_back(entry);
  }
  for (const Entry& entry : merged) {
    if (std::ranges::count(entries, entry.leaf, &Entry::leaf) == 0) entries.push_back(entry);
  }
  return entries;
}

std::string JobFile::scalar(const Entry& entry) const {
  if (!entry.node.IsScalar()) fail(entry, entry.key + " must be a single value");
  return entry.node.Scalar();
}

std::vector<std::string> JobFile::scalars(const Entry& entry) const {
  if (entry.node.IsNull()) return {};
  if (!entry.node.IsSequence()) return {scalar(entry)};
  std::vector<std::string> texts;
  for (const YAML::Node& item : entry.node) texts.push_back(scalar({entry.key, item, entry.line}));
  return texts;
}

void JobFile::assign(const Entry& entry, const Setting& setting) const {
  if (entry.node.IsNull()) return;
  if (setting.clear_list) setting.clear_list();
  for (const std::string& text : setting.clear_list ? scalars(entry) : std::vector{scalar(entry)}) {
    if (!setting.assign(setting.is_path ? resolve(text) : text)) {
      fail(entry, fmt::format("{} must be {}, not '{}'", entry.key, setting.accepts, text));
    }
  }
}

std::string JobFile::resolve(const std::string& path) const {
  const char* home = std::getenv("HOME");
  if (path.starts_with("~/") && home != nullptr) return home + path.substr(1);
  return path.empty() || path.starts_with('/') ? path : folder_ + path;
}

std::vector<input::InputFile> JobFile::find_files(const Entry& entry, const std::string& pattern,
                                                  bool feeds) const {
  const std::string whole = resolve(pattern);
  const std::string base = whole.ends_with(pattern) ? whole.substr(0, whole.size() - pattern.size()) : "";
  std::vector<std::string> paths{whole};
  if (access(whole.c_str(), F_OK) != 0)
    paths = matching_paths(escape_pattern(base) + whole.substr(base.size()));
  if (paths.empty())
    fail(entry,
         fmt::format("{}: there is no file {} (paths are relative to the job file)", entry.key, whole));

  std::vector<input::InputFile> files;
  for (const std::string& path : paths) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || access(path.c_str(), R_OK) != 0) {
      fail(entry, fmt::format("{}: cannot read {}: {}", entry.key, path, std::strerror(errno)));
    }
    if (feeds && S_ISDIR(status.st_mode)) {
      const std::string folder = path.substr(base.size(), path.find_last_not_of('/') + 1 - base.size());
      std::ranges::move(find_files(entry, escape_pattern(folder) + "/*.txt"), std::back_inserter(files));
      continue;
    }
    if (!S_ISREG(status.st_mode)) {
      fail(entry, fmt::format("{}: {} is not a file.{}", entry.key, path,
                              S_ISDIR(status.st_mode)
                                  ? " To read a folder's files, write a pattern such as FOLDER/*.csv"
                                  : ""));
    }
    files.push_back({path, path.substr(base.size()), status.st_size});
  }
  return files;
}

}  // namespace fareflow::engine
