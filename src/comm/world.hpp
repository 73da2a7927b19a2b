#pragma once

#include <cstdint>
#include <functional>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace fareflow::comm {

/// Thrown by all ranks together, once the run can stop for a signal. Its status is 75.
struct Stopped : std::runtime_error {
  Stopped()
      : std::runtime_error(
            "stopped by a signal. Earlier results are untouched, and the same command goes on") {}
};

/// An allocation that failed for another cause than the lack of memory.
struct OutOfRoom : std::bad_alloc {
  explicit OutOfRoom(const char* what) : cause(what) {}
  std::runtime_error cause;
};

/// All ranks of the job. Making one starts MPI, so a process makes one only.
///
/// Every collective first asks whether any rank has failed. So any rank may throw anywhere inside agree():
/// it unwinds, meets the others at their next collective, and all leave together with one message.
class World {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  /// How many ranks share this machine.
  int neighbours() const { return neighbours_; }

  /// Runs `work` on every rank and returns the exit status, the same on all: 0, 2 after an InputError,
  /// else 1. The lowest rank that failed prints its message.
  int agree(const std::function<void()>& work);
  /// From now on SIGUSR1, SIGTERM or SIGINT only asks this rank to stop. The same signal a second time ends
  /// the process.
  static void stop_on_signals();
  static bool stop_requested();
  /// A barrier, which throws if a rank has failed. Call it before another library's collective.
  void check();
  /// For a failure in the middle of a collective, where the ranks can no longer meet.
  [[noreturn]] void abort(std::string_view message) const;
  /// Ends MPI. It is no destructor because destructors never communicate.
  void finalize();

  /// Every rank's value, in the order of ranks.
  std::vector<std::string> all_gather(const std::string& bytes);

  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> all_gather(const T& value) {
    std::vector<T> values(size_);
    all_gather(&value, sizeof(T), values.data());
    return values;
  }

  /// Element by element, over all ranks.
  void sum(std::vector<std::int64_t>& values);

  /// Merges the ranks' partial results pairwise, in log2(ranks) steps, and gives all the total's bytes.
  /// The root gets none: its own partial has become the total.
  /// `absorb` adds another rank's bytes to this rank's partial, and `bytes` returns that partial.
  std::optional<std::string> reduce(const std::function<std::string()>& bytes,
                                    const std::function<void(std::string)>& absorb);

  /// The root's bytes.
  std::string broadcast(std::string bytes);

 private:
  void all_gather(const void* value, int bytes, void* values);
  /// The lowest rank whose status is not 0, and that status.
  std::pair<int, int> first_failure(int status) const;

  int rank_ = 0;
  int size_ = 1;
  int neighbours_ = 1;
};

}  // namespace fareflow::comm
