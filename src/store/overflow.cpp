#include "store/overflow.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <map>
#include <mutex>
#include <new>
#include <system_error>

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "comm/world.hpp"
#include "core/files.hpp"

namespace fareflow::store {
namespace {

constexpr std::size_t kLargeBytes = 512 << 10;
constexpr std::size_t kMostTrustedBytes = 32 << 20;
constexpr std::size_t kLeastWindowBytes = 16 << 20;

/// A lock that a signal's handler may try.
struct SpinLock {
  std::atomic_flag held;

  bool try_lock() { return !held.test_and_set(); }
  void lock() {
    while (!try_lock()) sched_yield();
  }
  void unlock() { held.clear(); }
};

/// The arrays that lie in files. While they are larger than the window, a timer interrupts the rank to trim
/// them. A thread of its own could come too late: a rank can map a hundred megabytes in a millisecond.
class Overflow {
 public:
  Overflow(std::size_t budget_bytes, std::string scratch_folder, int signal)
      : window_bytes_(std::max(budget_bytes / 4, kLeastWindowBytes)),
        heap_bytes_(std::max(budget_bytes / 4 * 3, kLeastWindowBytes)),
        scratch_folder_(std::move(scratch_folder)) {
    sigevent event{.sigev_signo = signal, .sigev_notify = SIGEV_THREAD_ID};
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a timer");
  }

  /// Null if the heap has room.
  void* take(std::size_t bytes) {
    // Asking takes a walk through all that is free, so a quarter of the room is given out on trust.
    if (trusted_bytes_.fetch_sub(static_cast<std::int64_t>(bytes)) >= static_cast<std::int64_t>(bytes))
      return nullptr;
    const auto heap = mallinfo2();
    const std::size_t wanted = heap.uordblks + heap.hblkhd + bytes;
    trusted_bytes_ = wanted <= heap_bytes_
                         ? static_cast<std::int64_t>(std::min((heap_bytes_ - wanted) / 4, kMostTrustedBytes))
                         : 0;
    if (wanted <= heap_bytes_) return nullptr;
    // The heap is full, so from now on it must return what is freed.
    mallopt(M_MMAP_THRESHOLD, kLargeBytes);
    malloc_trim(0);
    void* array = File::scratch(scratch_folder_).map(bytes);
    const std::scoped_lock lock(lock_);
    arrays_[array] = bytes;
    set_total(total_bytes_ + bytes);
    return array;
  }

  /// Whether the budget can spare the unused ends of huge pages.
  bool is_roomy() const { return heap_bytes_ >= 256 << 20; }

  /// False if it is the heap's.
  bool give_back(void* array) {
    // A mapping starts a page, which next to nothing on the heap does.
    if (reinterpret_cast<std::uintptr_t>(array) % 4096 != 0) return false;
    decltype(arrays_)::node_type entry;  // freed after the lock
    const std::scoped_lock lock(lock_);
    entry = arrays_.extract(array);
    if (entry.empty()) return false;
    munmap(array, entry.mapped());
    set_total(total_bytes_ - entry.mapped());
    return true;
  }

  /// A shared mapping can be emptied at any time: its content stays in the file, and comes back when touched.
  void trim() {
    if (!lock_.try_lock()) return;
    if (resident_file_bytes() > other_file_bytes_ + window_bytes_) {
      for (const auto& [array, bytes] : arrays_) madvise(array, bytes, MADV_DONTNEED);
      other_file_bytes_ = resident_file_bytes();
    }
    set_total(total_bytes_);
    lock_.unlock();
  }

 private:
  void set_total(std::size_t bytes) {
    constexpr long kNanoseconds = 200'000;
    total_bytes_ = bytes;
    const itimerspec next{.it_value = {0, bytes > window_bytes_ ? kNanoseconds : 0}};
    timer_settime(timer_, 0, &next, nullptr);
  }

  /// The third number of the status, in pages.
  std::size_t resident_file_bytes() const {
    char text[128];
    const char* const end = text + std::max<ssize_t>(pread(status_, text, sizeof text, 0), 0);
    const char* next = text;
    std::size_t pages = 0;
    for (int number = 0; number < 3 && next < end; ++number) next = std::from_chars(next, end, pages).ptr + 1;
    return pages * getpagesize();
  }

  std::size_t window_bytes_;
  std::size_t heap_bytes_;
  std::atomic<std::int64_t> trusted_bytes_ = 0;
  std::string scratch_folder_;
  int status_ = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::size_t other_file_bytes_ = resident_file_bytes();  ///< the program's and its libraries'
  timer_t timer_{};
  SpinLock lock_;
  std::map<void*, std::size_t> arrays_;
  std::size_t total_bytes_ = 0;
};

/// Never destroyed: memory is freed to the last.
std::atomic<Overflow*> overflow = nullptr;

}  // namespace

void ask_for_huge_pages(char* array, std::size_t bytes) {
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(array) % kHugePageBytes;
  if (bytes >= skipped + kHugePageBytes)
    madvise(array + skipped, (bytes - skipped) / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

void overflow_past(std::size_t budget_bytes, const std::string& scratch_folder) {
  struct sigaction action{};
  action.sa_handler = [](int) {
    const int interrupted = errno;
    overflow.load()->trim();
    errno = interrupted;
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGRTMAX - 1, &action, nullptr);
  overflow = new Overflow(budget_bytes, scratch_folder, SIGRTMAX - 1);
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
  if (memory != nullptr) return memory;
  memory = std::malloc(std::max<std::size_t>(bytes, 1));
  if (memory == nullptr) throw std::bad_alloc();
  if (bytes >= kLargeBytes && (overflow == nullptr || overflow.load()->is_roomy()))
    ask_for_huge_pages(static_cast<char*>(memory), bytes);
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
