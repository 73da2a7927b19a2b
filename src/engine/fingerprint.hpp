#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "engine/plan.hpp"

namespace fareflow::engine {

/// Hashes all that a stage's results depend on: the build, the settings, the inputs and the stages before it.
/// The ranks, the memory budget and the sizes of rounds change no result, and are left out.
class Fingerprints {
 public:
  explicit Fingerprints(const Job& job);

  /// The earlier steps must have theirs.
  std::uint64_t of(const Step& step, const std::vector<Step>& steps) const;
  /// Of the rows as they are read, and of the blocks that they come in.
  std::uint64_t of_reading() const;

 private:
  const Job& job_;
  std::uint64_t build_;
  std::uint64_t common_;
  std::map<std::string, std::uint64_t> inputs_;
};

}  // namespace fareflow::engine
