#include "input/formats/zip.hpp"

#include <clocale>
#include <memory>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include "core/error.hpp"
#include "input/formats/decoder.hpp"

namespace fareflow::input {
namespace {

class Zip {
 public:
  Zip(const std::string& path, std::string name) : name_(std::move(name)) {
    // By its directory, which lies at the end: so a cut-off archive is noticed at once.
    archive_read_support_format_zip_seekable(archive_.get());
    if (archive_read_open_filename(archive_.get(), path.c_str(), 1 << 16) != ARCHIVE_OK) fail();
  }

  /// Null at the end.
  archive_entry* next() {
    // libarchive gives names in the locale's encoding, and drops those that it cannot.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t before = uselocale(utf8);
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_OK) archive_entry_pathname(entry);
    uselocale(before);
    if (status < ARCHIVE_WARN) fail();
    return status == ARCHIVE_EOF ? nullptr : entry;
  }

  std::size_t read(std::span<char> buffer) {
    const la_ssize_t got = archive_read_data(archive_.get(), buffer.data(), buffer.size());
    if (got < 0) fail();
    return got;
  }

 private:
  [[noreturn]] void fail() const {
    const char* cause = archive_error_string(archive_.get());
    throw InputError(fmt::format(
        "cannot read {} (is it cut off, damaged or under a password?): {}. Copy it again, or unpack it",
        name_, cause != nullptr ? cause : "no zip"));
  }

  std::string name_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
};

/// Old archives name their members in an encoding that they do not state.
std::string printable(std::string name) {
  if (Decoder("utf-8").decode(name).bytes == name.size()) return name;
  for (char& byte : name) byte = (byte & 0x80) != 0 ? '?' : byte;
  return name;
}

}  // namespace

std::vector<ZipMember> list_zip(const std::string& path, const std::string& name) {
  std::vector<ZipMember> members;
  Zip zip(path, name);
  for (int place = 0; archive_entry* entry = zip.next(); ++place) {
    const char* member = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) == AE_IFREG)
      members.push_back({place, printable(member != nullptr ? member : "?"), archive_entry_size(entry)});
  }
  return members;
}

ReadBytes open_member(const std::string& path, const std::string& name, int place) {
  const auto zip = std::make_shared<Zip>(path, name);
  for (int passed = 0; passed <= place; ++passed) {
    if (zip->next() == nullptr) throw InputError(name + " changed while it was read");
  }
  return [zip](std::span<char> buffer) { return zip->read(buffer); };
}

}  // namespace fareflow::input
