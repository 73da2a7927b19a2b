#pragma once

#include <span>
#include <vector>

#include "engine/people.hpp"
#include "engine/row_codec.hpp"

namespace fareflow::engine {

/// Puts the packed rows of one bucket in order, and unpacks them in slices of whole histories. A slice stays
/// in the cache while the stages work on it, however large the bucket is.
class BucketSorter {
 public:
  /// `inputs` are those of one space.
  BucketSorter(const input::Dictionary::Codes& codes, std::span<BucketRows> inputs, People& people);

  /// Begins on the rows that lie packed in the inputs' texts.
  void sort();
  /// Fills the inputs and the people with about `rows` more rows. False if none are left.
  bool next_slice(std::size_t rows);

 private:
  /// The keys agree in the first `known_bits` of their hashes. `from` is left in disorder.
  static void sort_by_hash(std::span<RowKey> from, std::span<RowKey> to, int known_bits);
  /// Where the rows of the person end who has the key at `first`.
  std::size_t end_of_person(std::size_t first);
  void break_ties(BucketRows& rows, std::size_t first, std::size_t end);

  /// Rows of one input that the keys leave in no certain order.
  struct Tie {
    std::size_t input;
    std::size_t first;
    std::size_t end;
  };

  const input::Dictionary::Codes& codes_;
  std::span<BucketRows> inputs_;
  People& people_;
  std::vector<RowKey> keys_;
  std::size_t next_key_ = 0;

  // These hold nothing between calls.
  std::vector<RowKey> listed_;
  std::vector<std::vector<RowMove>> packed_;  ///< by input
  std::vector<Tie> ties_;
  std::vector<std::size_t> order_;
  std::vector<Value> column_;
};

}  // namespace fareflow::engine
