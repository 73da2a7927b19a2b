#include "store/overflow.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "comm/world.hpp"
#include "core/files.hpp"

namespace fareflow::store {
namespace {

constexpr std::size_t kLargeBytes = 512 << 10;
constexpr std::size_t kLeastWindowBytes = 16 << 20;

/// The arrays that lie in files.
class Overflow {
 public:
  Overflow(std::size_t budget_bytes, std::string scratch_folder)
      : window_bytes_(std::max(budget_bytes / 4, kLeastWindowBytes)),
        heap_bytes_(std::max(budget_bytes / 4 * 3, kLeastWindowBytes)),
        scratch_folder_(std::move(scratch_folder)) {}

  /// Null if the heap has room.
  void* take(std::size_t bytes) {
    const auto heap = mallinfo2();
    if (heap.uordblks + heap.hblkhd + bytes <= heap_bytes_) return nullptr;
    std::call_once(watching_, [this] { std::thread([this] { watch(); }).detach(); });
    void* array = File::scratch(scratch_folder_).map(bytes);
    const std::scoped_lock lock(mutex_);
    arrays_[array] = bytes;
    return array;
  }

  /// False if it is the heap's.
  bool give_back(void* array) {
    // A mapping starts a page, which next to nothing on the heap does.
    if (reinterpret_cast<std::uintptr_t>(array) % 4096 != 0) return false;
    const std::scoped_lock lock(mutex_);
    const auto entry = arrays_.extract(array);
    if (entry) munmap(array, entry.mapped());
    return !entry.empty();
  }

 private:
  /// A shared mapping can be emptied at any time: its content stays in the file, and comes back when touched.
  [[noreturn]] void watch() {
    const int status = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    const auto mapped_bytes = [status] {
      char text[128] = {};
      std::size_t pages = 0;
      if (pread(status, text, sizeof text - 1, 0) > 0) std::sscanf(text, "%*u %*u %zu", &pages);
      return pages * getpagesize();
    };
    for (std::size_t others = mapped_bytes();; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
      if (mapped_bytes() < others + window_bytes_) continue;
      const std::scoped_lock lock(mutex_);
      // While the arrays are emptied the rank goes on filling them, so only without any is the rest known.
      if (arrays_.empty()) others = mapped_bytes();
      for (const auto& [array, bytes] : arrays_) madvise(array, bytes, MADV_DONTNEED);
    }
  }

  std::size_t window_bytes_;
  std::size_t heap_bytes_;
  std::string scratch_folder_;
  std::once_flag watching_;
  std::recursive_mutex mutex_;  ///< a change to `arrays_` frees memory in its turn
  std::map<void*, std::size_t> arrays_;
};

/// Never destroyed: memory is freed to the last.
std::atomic<Overflow*> overflow = nullptr;

}  // namespace

void overflow_past(std::size_t budget_bytes, const std::string& scratch_folder) {
  overflow = new Overflow(budget_bytes, scratch_folder);
}

}  // namespace fareflow::store

// The standard library's other forms of new and delete call these. Inlined, they would look mismatched.

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  using namespace fareflow::store;
  void* memory = nullptr;
  try {
    if (bytes >= kLargeBytes && overflow != nullptr) memory = overflow.load()->take(bytes);
  } catch (const std::system_error& error) {
    throw fareflow::comm::OutOfRoom(error.what());
  }
  if (memory == nullptr) memory = std::malloc(std::max<std::size_t>(bytes, 1));
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

// A sanitizer would bring its own, which the delete here does not match.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept try {
  return operator new(bytes);
} catch (const std::bad_alloc&) {
  return nullptr;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  auto* const arrays = fareflow::store::overflow.load();
  if (arrays == nullptr || !arrays->give_back(memory)) std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
