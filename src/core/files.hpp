#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace fareflow {

/// An open file or folder. Every failure throws std::system_error with the path in its message.
class File {
 public:
  /// `flags` and `mode` are those of open(2).
  File(std::string path, int flags, int mode = 0666);
  /// A file that has no name, so that nobody else can open it and it goes when the process does.
  static File scratch(const std::string& folder);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  /// By which a library can open it again, also if it has no name.
  std::string open_path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

  void read_at(std::int64_t offset, std::span<char> bytes) const;
  /// Lets the disk begin to fetch what will soon be read.
  void read_ahead(std::int64_t offset, std::int64_t bytes) const;
  void write_at(std::int64_t offset, std::string_view bytes);
  /// Makes the file this long, and lays it in memory until munmap(). Its room on the disk is taken at once.
  void* map(std::size_t bytes);
  /// Lets the disk begin on what was written, so that sync() finds little left to do.
  void start_sync();
  void sync();
  /// False if another process holds the lock. The lock ends with the process, however that ends.
  bool try_lock();

 private:
  File(int descriptor, std::string path);
  void finish_sync();
  [[noreturn]] void fail(std::string_view action) const;

  std::string path_;
  int descriptor_;
  std::unique_ptr<struct BackgroundSync> syncing_;
};

/// `TMPDIR`, or else /var/tmp, since /tmp may be memory.
std::string temporary_folder();

std::string read_file(const std::string& path);

/// Readers see the old content or the new, also after a crash. It writes PATH.new on the way.
void replace_file(const std::string& path, std::string_view content);

/// Text that changes whenever the file does: its size, and the times of its last change.
std::string file_stamp(const std::string& path);

}  // namespace fareflow
