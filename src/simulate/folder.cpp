#include "simulate/folder.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>
#include <system_error>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/hash.hpp"

namespace fareflow::simulate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kList = ".generated";

// A line of the list. The checksum covers the first 4 MiB: all of a small file, and enough of a huge one.
std::string list_entry(const std::string& name, const std::string& path) {
  std::string start(4 << 20, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  start.resize(file.gcount());
  return fmt::format("{} {} {:016x}", name, fs::file_size(path), hash_bytes(start));
}

std::set<std::string> read_list(const std::string& path) {
  std::set<std::string> entries;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) entries.insert(line);
  return entries;
}

void close(std::ofstream& file, const std::string& path) {
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

}  // namespace

void Folder::begin(std::span<const std::string> names) const {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw InputError(fmt::format("cannot make the folder {}: {}", path_, error.message()));

  const std::set<std::string> generated = read_list(path_of(kList));
  for (const std::string& name : names) {
    const std::string path = path_of(name);
    const fs::file_status status = fs::symlink_status(path);
    if (fs::exists(status) && !(fs::is_regular_file(status) && generated.contains(list_entry(name, path)))) {
      throw InputError(
          fmt::format("{} was not written by `fareflow generate`, or has been changed since. Move it away or "
                      "choose another folder",
                      path));
    }
  }
  abandon(names);
  for (const std::string& name : names) {
    if (!std::ofstream(draft_of(name))) {
      throw InputError(fmt::format("cannot write in {}: {}", path_, std::generic_category().message(errno)));
    }
  }
}

void Folder::write(const std::string& name, std::int64_t offset, std::string_view text) const {
  std::ofstream file(draft_of(name), std::ios::in | std::ios::binary);  // `in` keeps what others wrote
  file.seekp(offset) << text;
  close(file, path_of(name));
}

void Folder::commit(std::span<const std::string> names) const {
  // The list grows first and keeps its old lines, so a kill between two renames leaves no file unlisted.
  const std::set<std::string> generated = read_list(path_of(kList));
  std::ofstream list(path_of(kList), std::ios::app);
  for (const std::string& name : names) {
    const std::string entry = list_entry(name, draft_of(name));
    if (!generated.contains(entry)) list << entry << '\n';
  }
  close(list, path_of(kList));
  for (const std::string& name : names) fs::rename(draft_of(name), path_of(name));
}

void Folder::abandon(std::span<const std::string> names) const {
  std::error_code ignored;
  for (const std::string& name : names) fs::remove(draft_of(name), ignored);
}

}  // namespace fareflow::simulate
