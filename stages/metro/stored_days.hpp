#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "engine/context.hpp"
#include "learn/baskets.hpp"
#include "metro/patterns/periods.hpp"

namespace fareflow::stages {

/// The days whose trips one run stored. An update does not copy them, but remembers where they lie.
struct StoredDays {
  std::string results;       ///< relative to the results that hold this record; empty for those themselves
  std::uint64_t digest = 0;  ///< of that run's table `trips`
  std::vector<Day> days;     ///< those that still count, rising

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & results & digest & days;
  }
};

/// Rewrites a record of the job's `previous` results for its `output`.
StoredDays carry_over(const engine::Job& job, StoredDays stored);

/// Reads the days' baskets again. Each batch goes to one rank.
void rescan(engine::Context& context, const StoredDays& stored, const metro::Periods& periods,
            const std::function<void(const Baskets&)>& visit);

}  // namespace fareflow::stages
