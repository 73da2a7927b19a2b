#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/progress.hpp"

namespace fareflow::comm {
class World;
}

namespace fareflow::engine {

/// Where this rank's time went. Every moment is charged to one account, so they add up to the whole run.
class Timings {
 public:
  /// The number of a new or known account. `activity` is read, exchange, compute, write or wait.
  std::size_t account(const std::string& stage, const std::string& activity);
  /// Charges the time since the last call.
  void charge(std::size_t account);
  void charge(const std::string& stage, const std::string& activity) { charge(account(stage, activity)); }

  /// Collective. All ranks' accounts, with each rank's peak memory up to the end of each.
  std::string gather_csv(comm::World& world) const;

 private:
  struct Account {
    std::string stage;
    std::string activity;
    double seconds = 0;
    std::int64_t peak_bytes = 0;
  };

  std::vector<Account> accounts_;
  double last_ = now();
  double last_memory_check_ = 0;
  std::int64_t peak_bytes_ = 0;
};

}  // namespace fareflow::engine
