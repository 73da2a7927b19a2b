#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "input/formats/window.hpp"

namespace fareflow::input {

struct ZipMember {
  int place;
  std::string name;
  std::int64_t bytes;  ///< unpacked
};

// `name` is the archive's, for messages.

/// Its files, without the folders.
std::vector<ZipMember> list_zip(const std::string& path, const std::string& name);
ReadBytes open_member(const std::string& path, const std::string& name, int place);

}  // namespace fareflow::input
