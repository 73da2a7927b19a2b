#include "engine/timings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <sys/resource.h>

#include "comm/world.hpp"

namespace fareflow::engine {

std::size_t Timings::account(const std::string& stage, const std::string& activity) {
  const std::size_t place = std::ranges::find_if(accounts_,
                                                 [&](const Account& known) {
                                                   return known.stage == stage && known.activity == activity;
                                                 }) -
                            accounts_.begin();
  if (place == accounts_.size()) accounts_.push_back({stage, activity});
  return place;
}

void Timings::charge(std::size_t account) {
  const double time = now();
  if (time - last_memory_check_ > 1e-3) {  // it is a system call, and a bucket takes less time than that
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    peak_bytes_ = usage.ru_maxrss * 1024;
    last_memory_check_ = time;
  }
  accounts_[account].seconds += time - last_;
  accounts_[account].peak_bytes = peak_bytes_;
  last_ = time;
}

std::string Timings::gather_csv(comm::World& world) const {
  std::string mine;
  for (const Account& entry : accounts_) {
    mine += fmt::format("{},{},{},{:.3f},{}\n", entry.stage, entry.activity, world.rank(), entry.seconds,
                        entry.peak_bytes >> 20);
  }
  std::string csv = "stage,activity,rank,seconds,peak_mib\n";
  for (const std::string& lines : world.all_gather(mine)) csv += lines;
  return csv;
}

}  // namespace fareflow::engine
