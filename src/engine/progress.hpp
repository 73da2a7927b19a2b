#pragma once

#include <string>
#include <string_view>

namespace fareflow::engine {

/// Seconds on a clock that never jumps.
double now();

/// Tells the user how a run is going, on standard error: with a bar on a terminal, and in plain lines in a
/// log.
class Progress {
 public:
  /// Only one rank speaks.
  explicit Progress(bool speaks);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase_bar(); }

  void say(std::string_view line);
  /// Begins a phase, such as "reading tickets".
  void start(std::string phase);
  void advance(double share);
  /// Says that the phase is over, how long it took, and `outcome`.
  void finish(std::string_view outcome = "");

 private:
  void erase_bar();

  bool speaks_;
  bool on_terminal_;
  bool bar_shown_ = false;
  std::string phase_;
  double started_ = 0;
  double last_shown_ = 0;
};

}  // namespace fareflow::engine
