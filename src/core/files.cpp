#include "core/files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fareflow {
namespace {

constexpr off_t kCachedBytes = 32 << 20;

[[noreturn]] void fail_on(std::string_view action, const std::string& path) {
  throw std::system_error(errno, std::generic_category(), fmt::format("cannot {} {}", action, path));
}

struct stat status_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail_on("read", path);
  return status;
}

}  // namespace

struct BackgroundSync {
  std::future<int> error;
};

File::File(std::string path, int flags, int mode)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, mode)) {
  if (descriptor_ < 0) fail("open");
}

File::File(int descriptor, std::string path) : path_(std::move(path)), descriptor_(descriptor) {}

File File::scratch(const std::string& folder) {
  std::string path = folder + "/.fareflow-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail_on("make a scratch file in", folder);
  unlink(path.c_str());
  return {descriptor, "a scratch file in " + folder};
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      syncing_(std::move(other.syncing_)) {}

File::~File() {
  syncing_.reset();
  if (descriptor_ >= 0) close(descriptor_);
}

void File::fail(std::string_view action) const { fail_on(action, path_); }

void File::read_at(std::int64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const auto count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count == 0) errno = ENODATA;
    if (count <= 0) fail("read");
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::read_ahead(std::int64_t offset, std::int64_t bytes) const {
  posix_fadvise(descriptor_, offset, bytes, POSIX_FADV_WILLNEED);
}

void File::write_at(std::int64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0) fail("write");
    offset += count;
    bytes.remove_prefix(count);
  }
}

void* File::map(std::size_t bytes) {
  errno = posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes));
  if (errno != 0) fail("write");
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (memory == MAP_FAILED) fail("map");
  return memory;
}

// Only a real sync reaches past the caches of the disk or of a virtual machine's host.
void File::start_sync() {
  if (syncing_ && syncing_->error.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  finish_sync();
  syncing_ = std::make_unique<BackgroundSync>(std::async(std::launch::async, [file = descriptor_] {
    if (fdatasync(file) != 0) return errno;
    // Or a large file would fill the memory of the machine, and of the job's allocation, as it grows.
    posix_fadvise(file, kCachedBytes, 0, POSIX_FADV_DONTNEED);
    return 0;
  }));
}

// The system reports a lost write to one sync only.
void File::finish_sync() {
  errno = syncing_ ? std::exchange(syncing_, nullptr)->error.get() : 0;
  if (errno != 0) fail("write");
}

void File::sync() {
  finish_sync();
  if (fsync(descriptor_) != 0) fail("write");
}

// Some network file systems have no locks at all. Only a lock that is really held refuses.
bool File::try_lock() { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != 0 ? folder : "/var/tmp";
}

std::string read_file(const std::string& path) {
  std::string content(status_of(path).st_size, '\0');
  File(path, O_RDONLY).read_at(0, content);
  return content;
}

void replace_file(const std::string& path, std::string_view content) {
  const std::string draft = path + ".new";
  File file(draft, O_WRONLY | O_CREAT | O_TRUNC);
  file.write_at(0, content);
  file.sync();
  if (std::rename(draft.c_str(), path.c_str()) != 0) fail_on("replace", path);
  const auto slash = path.rfind('/');
  File(slash == std::string::npos ? "." : path.substr(0, slash + 1), O_RDONLY).sync();
}

std::string file_stamp(const std::string& path) {
  const auto status = status_of(path);
  return fmt::format("{} {}.{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace fareflow
