#include "store/folder.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>

#include "core/error.hpp"

namespace fareflow::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockName = ".fareflow-lock";
constexpr const char* kCheckpointName = ".fareflow-checkpoint";

bool matches(const std::string& name, std::initializer_list<const char*> patterns) {
  return std::ranges::any_of(patterns,
                             [&](const char* pattern) { return fnmatch(pattern, name.c_str(), 0) == 0; });
}

/// A stage's file, or a lock that MPI left beside one.
bool is_stage_file(const std::string& name) { return matches(name, {"*.????????????????.h5*"}); }

void refuse_foreign_files(const fs::path& folder) {
  const bool ours = fs::exists(folder / kLockName) || fs::exists(folder / kManifestName);
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (matches(name, {".fareflow-*", ".nfs*", ".DS_Store", "Thumbs.db", "desktop.ini"})) continue;
    if (ours && (is_stage_file(name) || matches(name, {"manifest.json*", "timings.csv*", "report.html*"})))
      continue;
    throw InputError(fmt::format(
        "the output folder {} holds {}, which fareflow did not write: move it, or set another `output`",
        folder.string(), name));
  }
}

Manifest intact_stages(Manifest manifest, const std::string& folder) {
  const auto differs = [&](const std::pair<std::string, std::int64_t>& file) {
    std::error_code missing;
    return std::cmp_not_equal(fs::file_size(folder + "/" + file.first, missing), file.second);
  };
  std::erase_if(manifest.stages, [&](const StageEntry& stage) {
    return !stage.file.empty() &&
           (differs({stage.file, stage.file_bytes}) || std::ranges::any_of(stage.sources, differs));
  });
  return manifest;
}

InputError unusable(const std::string& folder, const std::system_error& error) {
  return InputError(fmt::format("cannot use {} as the output folder: {}", folder, error.code().message()));
}

}  // namespace

Manifest inspect_folder(const std::string& path) try {
  if (!fs::exists(path)) return {};
  refuse_foreign_files(path);
  Manifest all;
  for (const char* name : {kManifestName, kCheckpointName}) {
    const std::string file = path + "/" + name;
    if (!fs::exists(file)) continue;
    Manifest manifest = manifest_from_json(read_file(file), file);
    std::ranges::move(manifest.stages, std::back_inserter(all.stages));
  }
  return intact_stages(std::move(all), path);
} catch (const std::system_error& error) {
  throw unusable(path, error);
}

std::string stage_file_name(const std::string& stage, std::uint64_t fingerprint) {
  return fmt::format("{}.{:016x}.h5", stage, fingerprint);
}

Folder::Folder(std::string path) : path_(std::move(path)) {
  const auto read = [&](const char* name) {
    const std::string file = path_ + "/" + name;
    return fs::exists(file) ? manifest_from_json(read_file(file), file) : Manifest{};
  };
  try {
    fs::create_directories(path_);
    refuse_foreign_files(path_);
    read(kManifestName);  // a stranger's is refused before the lock marks the folder as ours
    lock_.emplace(path_ + "/" + kLockName, O_RDWR | O_CREAT);
  } catch (const std::system_error& error) {
    throw unusable(path_, error);
  }
  if (!lock_->try_lock()) {
    throw InputError(fmt::format(
        "the output folder {} is in use by another run: wait for it, or set another `output`", path_));
  }
  committed_ = read(kManifestName);
  unfinished_ = read(kCheckpointName);
  remove_unnamed_files();
}

void Folder::remove_unnamed_files() const {
  std::error_code ignored;
  for (fs::directory_iterator entry(path_, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    const auto names_it = [&](const Manifest& manifest) {
      return std::ranges::any_of(manifest.stages, [&](const StageEntry& stage) {
        return stage.file == name || stage.sources.contains(name);
      });
    };
    if (is_stage_file(name) && !names_it(committed_) && !names_it(unfinished_))
      fs::remove(entry->path(), ignored);
  }
}

Manifest Folder::intact() const {
  Manifest manifest = committed_;
  manifest.stages.insert(manifest.stages.end(), unfinished_.stages.begin(), unfinished_.stages.end());
  return intact_stages(std::move(manifest), path_);
}

void Folder::checkpoint(Manifest finished) { write(kCheckpointName, std::move(finished), unfinished_); }

void Folder::commit(Manifest manifest) {
  write(kManifestName, std::move(manifest), committed_);
  fs::remove(path_ + "/" + kCheckpointName);
  unfinished_ = {};
}

void Folder::write(const char* name, Manifest manifest, Manifest& held) const {
  for (StageEntry& stage : manifest.stages) {
    if (!stage.file.empty())
      stage.file_bytes = static_cast<std::int64_t>(fs::file_size(path_ + "/" + stage.file));
  }
  // If the writing fails there is no telling which manifest stands, so the files of both must stay.
  held.stages.insert(held.stages.end(), manifest.stages.begin(), manifest.stages.end());
  replace_file(path_ + "/" + name, to_json(manifest));
  held = std::move(manifest);
}

}  // namespace fareflow::store
