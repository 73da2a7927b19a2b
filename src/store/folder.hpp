#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"
#include "store/manifest.hpp"

namespace fareflow::store {

inline constexpr const char* kManifestName = "manifest.json";

/// `STAGE.FINGERPRINT.h5`: a new run never writes over a file that the last manifest names.
std::string stage_file_name(const std::string& stage, std::uint64_t fingerprint);

/// The intact stages in a results folder, which need not exist. It writes nothing, and refuses foreign files.
Manifest inspect_folder(const std::string& path);

/// A results folder, held for writing by one process. Until commit() the earlier results stay as they were.
class Folder {
 public:
  /// Makes and locks it. Refuses one that is in use, or that holds files which fareflow did not write.
  explicit Folder(std::string path);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { remove_unnamed_files(); }

  /// The stages whose files are still there, whole: those committed, and those that a stopped run had
  /// finished.
  Manifest intact() const;
  /// Notes finished stages for the next run, in case this one never commits. Readers do not see them.
  void checkpoint(Manifest finished);
  /// The stages' files must be closed and synced, here as for a checkpoint.
  void commit(Manifest manifest);

 private:
  /// A failed run's, or those that a commit replaced.
  void remove_unnamed_files() const;
  void write(const char* name, Manifest manifest, Manifest& held) const;

  std::string path_;
  std::optional<File> lock_;
  Manifest committed_;
  Manifest unfinished_;
};

}  // namespace fareflow::store
