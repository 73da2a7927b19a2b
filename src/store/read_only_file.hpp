#pragma once

#include <string>

#include <fcntl.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "store/hdf5.hpp"

namespace fareflow::store {

/// A committed HDF5 file, open on this rank alone.
class ReadOnlyFile {
 public:
  explicit ReadOnlyFile(std::string path) : path_(std::move(path)) {
    const File readable(path_, O_RDONLY);  // a missing file or permission is not damage
    handle_ = checking([&] { return hdf5::open_file(path_); });
  }
  ReadOnlyFile(const ReadOnlyFile&) = delete;
  ReadOnlyFile& operator=(const ReadOnlyFile&) = delete;
  ~ReadOnlyFile() {  // NOLINT(bugprone-exception-escape): a file that was only read has nothing to flush
    hdf5::close_file(handle_);
  }

  hdf5::Handle dataset(const std::string& path) const { return hdf5::open_dataset(handle_, path); }

  /// Runs `read`, and reports any failure in it as damage to the file.
  template <class Read>
  auto checking(Read read) const -> decltype(read()) {
    try {
      return read();
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      throw InputError(path_ + " is damaged (" + error.what() + "): run the job again to mend it");
    }
  }

 private:
  std::string path_;
  hdf5::Handle handle_ = -1;
};

}  // namespace fareflow::store
