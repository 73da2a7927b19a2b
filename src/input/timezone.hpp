#pragma once

#include <string>

#include "core/time.hpp"

namespace fareflow::input {

/// Turns instants into readings of the local clock.
class Timezone {
 public:
  Timezone() = default;
  /// A name such as Asia/Shanghai or UTC, or an offset such as +08:00. Empty: none is known.
  explicit Timezone(std::string name);

  bool known() const { return !name_.empty(); }
  Seconds local(Seconds utc) {
    if (utc < from_ || utc >= until_) look_up(utc);
    return utc + offset_;
  }

 private:
  void look_up(Seconds utc);

  std::string name_;
  Seconds offset_ = 0;
  Seconds from_ = 0;  ///< the offset holds from here until `until_`
  Seconds until_ = 0;
};

}  // namespace fareflow::input
