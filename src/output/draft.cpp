#include "output/draft.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.hpp"

namespace fareflow::output {
namespace {

std::atomic<const char*> open_draft = nullptr;

void remove_draft_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int number) {
    if (const char* path = open_draft) unlink(path);
    raise(number);
  };
  action.sa_flags = SA_RESETHAND;
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction before{};
    sigaction(number, nullptr, &before);
    if (before.sa_handler == SIG_DFL) sigaction(number, &action, nullptr);  // nohup must go on working
  }
}

[[noreturn]] void fail_to_write(const std::string& name) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + name);
}

void write_all(int descriptor, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const auto count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0) fail_to_write(name);
    bytes.remove_prefix(count);
  }
}

}  // namespace

void write_standard_output(std::string_view bytes) { write_all(STDOUT_FILENO, bytes, "to standard output"); }

void keep_standard_output_secret() {
  struct stat status{};
  if (fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode))
    fchmod(STDOUT_FILENO, status.st_mode & S_IRWXU);
}

std::string folder_outside(const store::Results& results, const std::string& file) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path();
  if (!fs::is_directory(folder)) throw InputError("there is no folder " + folder.string());
  if (fs::equivalent(folder, results.folder())) {
    throw InputError(
        file +
        " would lie in the results folder, which the next run would then refuse: choose another place");
  }
  for (std::error_code absent; const std::string& source : results.manifest().sources) {
    if (fs::equivalent(file, fs::path(results.folder()) / source, absent))
      throw InputError(file + " is an input of the run, and would be lost: choose another name");
  }
  return folder;
}

Draft::Draft(const std::string& target, bool secret) {
  const std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::absolute(target));
  target_ = real;
  path_ = real.parent_path() / fmt::format(".fareflow-{}-{}.part", getpid(), std::time(nullptr));
  struct stat earlier{};
  replaces_ = stat(target_.c_str(), &earlier) == 0;
  if (replaces_ && !S_ISREG(earlier.st_mode)) throw InputError(target + " is there, and is no plain file");

  const mode_t mode = 0600 | (secret ? 0 : replaces_ ? earlier.st_mode & 0666 : 0666);
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor_ < 0) throw InputError(fmt::format("cannot write {}: {}", target, std::strerror(errno)));
  open_draft = path_.c_str();
  remove_draft_on_signals();
}

Draft::~Draft() {
  if (descriptor_ >= 0) close(descriptor_);
  unlink(path_.c_str());
  open_draft = nullptr;
}

void Draft::write(std::string_view bytes) { write_all(descriptor_, bytes, target_); }

void Draft::commit() {
  // Waiting for the disk is worth it only where a crash could cost an earlier file. A network file system
  // reports a full disk on closing.
  if ((replaces_ && fsync(descriptor_) != 0) || close(std::exchange(descriptor_, -1)) != 0 ||
      rename(path_.c_str(), target_.c_str()) != 0) {
    fail_to_write(target_);
  }
}

}  // namespace fareflow::output
