#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "input/rows.hpp"

namespace fareflow::engine {

/// One input's rows in a bucket, sorted by person and then by every role in turn. So their order depends
/// neither on the files' nor on the ranks. Rows without an id count as one person's, who is not listed.
/// The id is not among the roles: People has it.
struct BucketRows : input::Rows {
  using Rows::Rows;

  /// A person's rows run from starts[person] up to starts[person + 1].
  std::vector<std::size_t> starts;

  /// Whether one of the person's rows is the same as the row before. `time` is the role that sorts them.
  bool is_copy(std::size_t person, std::size_t row, const input::Column& time) const {
    return row > starts[person] && time[row] == time[row - 1] && compare(row, row - 1) == 0;
  }
};

/// The people of one visit to a bucket, in the order of their ids' hashes. A hash only places a person: the
/// id tells who.
class People {
 public:
  std::size_t size() const { return ids_.size(); }
  std::string_view id(std::size_t person) const { return ids_[person]; }
  std::span<const std::uint64_t> hashes() const { return hashes_; }
  std::optional<std::size_t> find(std::string_view id) const;
  /// How many people of the bucket were in its earlier slices.
  std::size_t before() const { return before_; }

 private:
  friend class BucketSorter;

  std::vector<std::string_view> ids_;
  std::vector<std::uint64_t> hashes_;
  std::size_t before_ = 0;
};

}  // namespace fareflow::engine
