// Preloaded into the program, this makes a chosen storage call go wrong.
//
//   FAULT_CALL=N      the Nth write, sync or rename, counted within each process, of a file under...
//   FAULT_FOLDER=TEXT ...a path that contains this text
//   FAULT_RANK=R      on this rank
//   FAULT=full        that call and all later ones fail for lack of space; `kill` and `stop` send a signal
//   instead
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

namespace {

const char* variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

bool fails(const char* path) {
  static std::atomic<long> calls = 0;
  if (std::strcmp(variable("OMPI_COMM_WORLD_RANK", "0"), variable("FAULT_RANK", "0")) != 0 ||
      std::strstr(path, variable("FAULT_FOLDER", "results")) == nullptr) {
    return false;
  }
  const long late = ++calls - std::strtol(variable("FAULT_CALL", "1"), nullptr, 10);
  const char* fault = variable("FAULT", "full");
  if (late == 0 && std::strcmp(fault, "kill") == 0) std::raise(SIGKILL);
  if (late == 0 && std::strcmp(fault, "stop") == 0) std::raise(SIGUSR1);
  if (late < 0 || std::strcmp(fault, "full") != 0) return false;
  errno = ENOSPC;
  return true;
}

bool fails(int descriptor) {
  std::array<char, 64> link{};
  std::array<char, 4096> path{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
  return readlink(link.data(), path.data(), path.size() - 1) > 0 && fails(path.data());
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

ssize_t pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  return fails(descriptor) ? -1 : real<decltype(pwrite)>("pwrite")(descriptor, bytes, size, offset);
}

ssize_t pwrite64(int descriptor, const void* bytes, size_t size, off64_t offset) {
  return pwrite(descriptor, bytes, size, offset);
}

int fsync(int descriptor) { return fails(descriptor) ? -1 : real<decltype(fsync)>("fsync")(descriptor); }

int fdatasync(int descriptor) { return fsync(descriptor); }

int posix_fallocate(int descriptor, off_t offset, off_t size) {
  return fails(descriptor) ? ENOSPC
                           : real<decltype(posix_fallocate)>("posix_fallocate")(descriptor, offset, size);
}

int rename(const char* from, const char* to) noexcept {
  return fails(to) ? -1 : real<decltype(rename)>("rename")(from, to);
}
}
