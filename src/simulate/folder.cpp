#include "simulate/folder.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"

namespace fareflow::simulate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kList = ".generated";

// A line of the list. The checksum covers the first 4 MiB: all of a small file, and enough of a huge one.
std::string list_entry(const std::string& name, const std::string& path) {
  const std::uintmax_t size = fs::file_size(path);
  std::string start(std::min<std::uintmax_t>(size, 4 << 20), '\0');
  File(path, O_RDONLY).read_at(0, start);
  return fmt::format("{} {} {:016x}\n", name, size, hash_bytes(start));
}

std::string read_list(const std::string& path) { return fs::exists(path) ? read_file(path) : ""; }

bool is_listed(const std::string& list, const std::string& entry) {
  return ('\n' + list).find('\n' + entry) != std::string::npos;
}

}  // namespace

void Folder::begin(std::span<const std::string> names) const {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw InputError(fmt::format("cannot make the folder {}: {}", path_, error.message()));

  const std::string list = read_list(path_of(kList));
  for (const std::string& name : names) {
    const std::string path = path_of(name);
    const fs::file_status status = fs::symlink_status(path);
    if (fs::exists(status) && !(fs::is_regular_file(status) && is_listed(list, list_entry(name, path)))) {
      throw InputError(
          fmt::format("{} was not written by `fareflow generate`, or has been changed since. Move it away or "
                      "choose another folder",
                      path));
    }
  }
  abandon(names);
  try {
    for (const std::string& name : names) const File draft(draft_of(name), O_WRONLY | O_CREAT | O_TRUNC);
  } catch (const std::system_error& failure) {
    throw InputError(fmt::format("cannot write in {}: {}", path_, failure.code().message()));
  }
}

void Folder::write(const std::string& name, std::int64_t offset, std::string_view text) const {
  // A network's file system tells of a full disk when the file is closed. File would have to sync to hear it.
  std::ofstream file(draft_of(name), std::ios::in | std::ios::binary);  // `in` keeps what others wrote
  file.seekp(offset) << text;
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path_of(name));
}

void Folder::commit(std::span<const std::string> names) const {
  // The list grows first and keeps its old lines, so a kill between two renames leaves no file unlisted.
  std::string list = read_list(path_of(kList));
  for (const std::string& name : names) {
    if (const std::string entry = list_entry(name, draft_of(name)); !is_listed(list, entry)) list += entry;
  }
  replace_file(path_of(kList), list);
  for (const std::string& name : names) fs::rename(draft_of(name), path_of(name));
}

void Folder::abandon(std::span<const std::string> names) const {
  std::error_code ignored;
  for (const std::string& name : names) fs::remove(draft_of(name), ignored);
}

}  // namespace fareflow::simulate
