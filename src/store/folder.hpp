#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"
#include "store/manifest.hpp"

namespace fareflow::store {

inline constexpr const char* kManifestName = "manifest.json";

/// `STAGE.FINGERPRINT.h5`: a new run never writes over a file that the last manifest names.
std::string stage_file_name(const std::string& stage, std::uint64_t fingerprint);

/// A results folder, held for writing by one process. Until commit() the earlier results stay as they were.
class Folder {
 public:
  /// Makes and locks it. Refuses one that is in use, or that holds files which fareflow did not write.
  explicit Folder(std::string path);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  /// Removes the files that the manifest does not name: a failed run's, or those that a commit replaced.
  ~Folder();

  /// The committed stages whose files are still there, whole.
  Manifest intact() const;
  /// The stages' files must be closed and synced.
  void commit(Manifest manifest);

 private:
  std::string path_;
  std::optional<File> lock_;
  Manifest committed_;
};

}  // namespace fareflow::store
