#pragma once

#include <cstdint>
#include <string_view>

#include "input/formats/window.hpp"
#include "input/layout.hpp"

namespace fareflow::input {

/// In lower case and with its dot, such as `.gz`.
std::string ending_of(std::string_view path);
bool is_compressed(const InputFile& file);

struct FileBytes {
  ReadBytes read;
  std::function<std::int64_t()> position;  ///< in the file as it lies on disk
};

/// The file's content from `offset` on, which must be 0 if it is compressed.
FileBytes open_bytes(const InputFile& file, std::int64_t offset);

}  // namespace fareflow::input
