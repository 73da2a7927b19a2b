#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "bus/commuters/commuter.hpp"
#include "core/files.hpp"
#include "engine/bucket.hpp"

namespace fareflow::stages {

/// Keeps the commutes of this rank's buckets in a scratch file until the routes are designed. Finding them
/// again would trace every ride a second time, and holding them would take memory for every card.
class CommuteFile {
 public:
  struct Entry {
    std::size_t card;
    bus::Commute commute;
  };

  /// The entries are of the bucket's present slice, in order of card.
  void add(const engine::Bucket& bucket, std::vector<Entry> entries);
  std::vector<Entry> of(const engine::Bucket& bucket) const;

 private:
  struct Slice {
    std::size_t first_card;
    std::size_t last_card;
    std::int64_t offset;
    std::size_t entries;
  };

  std::optional<File> file_;
  std::int64_t bytes_ = 0;
  std::map<int, std::vector<Slice>> slices_;  ///< by bucket
};

}  // namespace fareflow::stages
