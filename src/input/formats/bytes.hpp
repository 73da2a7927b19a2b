#pragma once

#include <cstdint>
#include <optional>

#include "core/files.hpp"
#include "input/formats/window.hpp"
#include "input/layout.hpp"

namespace fareflow::input {

/// Compressed or in a zip, so that it can only be read from its start.
inline bool is_packed(const InputFile& file) {
  return file.compression != Compression::none || file.member >= 0;
}

struct FileBytes {
  ReadBytes read;
  std::function<std::int64_t()> position;  ///< among InputFile::bytes
};

/// The file's content from `offset` on, which must be 0 if it is packed.
FileBytes open_bytes(const InputFile& file, std::int64_t offset);

/// The content as a plain file, for the formats that are not read in order. A packed one is copied to a
/// temporary file that has no name.
struct Unpacked {
  explicit Unpacked(const InputFile& file);

  std::string path;
  std::optional<File> copy;
};

}  // namespace fareflow::input
