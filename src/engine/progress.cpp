#include "engine/progress.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>
#include <unistd.h>

namespace fareflow::engine {
namespace {

/// Under mpirun a rank writes into a pipe, so what counts is where mpirun itself writes.
bool writes_to_terminal() {
  if (const char* term = std::getenv("TERM"); term != nullptr && std::string_view(term) == "dumb")
    return false;
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr) return isatty(STDERR_FILENO) != 0;
  std::array<char, 64> target{};
  if (readlink(fmt::format("/proc/{}/fd/2", getppid()).c_str(), target.data(), target.size() - 1) < 0)
    return false;
  const std::string_view device = target.data();
  return device.starts_with("/dev/pts/") || device.starts_with("/dev/tty");
}

/// A closed pipe or a full log is no reason to give up a run.
void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Progress::Progress(bool speaks) : speaks_(speaks), on_terminal_(speaks && writes_to_terminal()) {}

void Progress::erase_bar() {
  if (bar_shown_) print("\r\033[K");
  bar_shown_ = false;
}

void Progress::say(std::string_view line) {
  erase_bar();
  if (speaks_) print(fmt::format("{}\n", line));
}

void Progress::start(std::string phase) {
  phase_ = std::move(phase);
  started_ = last_shown_ = now();
}

void Progress::advance(double share) {
  if (!speaks_) return;
  const double time = now();
  if (time - last_shown_ < (on_terminal_ ? 0.1 : 15)) return;
  last_shown_ = time;
  share = std::clamp(share, 1e-3, 1.0);
  const std::string state =
      fmt::format("{:3.0f}%, {:.0f} s left", 100 * share, (time - started_) * (1 / share - 1));
  if (!on_terminal_) return say(fmt::format("{}: {}", phase_, state));
  constexpr int kWidth = 24;
  print(fmt::format("\r{:.32} [{:<{}}] {}\033[K", phase_, std::string(static_cast<int>(share * kWidth), '#'),
                    kWidth, state));
  bar_shown_ = true;
}

void Progress::finish(std::string_view outcome) {
  say(fmt::format("{}: {}{}{:.1f} s", phase_, outcome, outcome.empty() ? "" : ", ", now() - started_));
}

}  // namespace fareflow::engine
