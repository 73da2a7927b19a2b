#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "input/rows.hpp"

namespace fareflow::engine {

/// One input's rows in a bucket, sorted by person and then by every role in turn. So their order depends
/// neither on the files' nor on the ranks.
struct BucketRows : input::Rows {
  using Rows::Rows;

  /// A person's rows run from starts[person] up to starts[person + 1].
  std::vector<std::size_t> starts;
};

/// The people of one bucket, in the order of their ids' hashes. A hash only places a person: the id tells
/// who.
class People {
 public:
  /// Finds the people in the rows of all inputs of a bucket, and sorts each input into `sorted`.
  /// The texts move from `unsorted`. Rows without an id are sorted as those of a single person, who is not
  /// listed.
  void gather(std::span<input::Rows> unsorted, std::span<BucketRows> sorted);

  std::size_t size() const { return ids_.size(); }
  std::string_view id(std::size_t person) const { return ids_[person]; }
  std::span<const std::uint64_t> hashes() const { return hashes_; }
  std::optional<std::size_t> find(std::string_view id) const;

 private:
  struct Met {
    std::uint64_t hash;
    std::string_view id;
    std::uint32_t number;  ///< in the order of meeting
  };
  struct Key {
    Value first_value;
    std::uint32_t row;
  };

  std::uint32_t meet(std::string_view id);
  void sort_rows(const input::Rows& unsorted, const std::uint32_t* met, BucketRows& sorted);

  std::vector<std::string_view> ids_;
  std::vector<std::uint64_t> hashes_;
  std::vector<Met> met_;
  std::vector<std::uint32_t> slots_;  ///< an open hash table of numbers in met_, plus 1
  std::vector<std::uint32_t> met_by_row_;
  std::vector<std::uint32_t> person_by_number_;
  std::vector<Key> keys_;
};

}  // namespace fareflow::engine
