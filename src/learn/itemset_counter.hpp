#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "learn/baskets.hpp"
#include "learn/key_counts.hpp"

namespace fareflow {

/// What one pass over the baskets counts.
struct Candidates {
  bool items = false;         ///< every item that occurs
  Itemset paired;             ///< every pair of these
  std::vector<Itemset> sets;  ///< of three items or more, in lexical order

  bool empty() const { return !items && paired.empty() && sets.empty(); }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & items & paired & sets;
  }
};

/// Sums of degrees for some Candidates. Those of separate baskets add up, in any order.
struct ItemsetCounts {
  std::int64_t baskets = 0;
  std::int64_t pairings = 0;  ///< pairs within baskets, counted with the items: no more distinct ones occur
  SparseCounts items;
  SparseCounts pairs;  ///< by `first * paired.size() + second`, both places in Candidates::paired
  std::vector<std::int64_t> sets;

  /// A `sign` of -1 takes baskets away.
  void add(const ItemsetCounts& other, int sign = 1);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & baskets & pairings & sets;
    for (SparseCounts* counts : {&items, &pairs}) {
      std::string packed = Archive::is_saving::value ? pack_counts(*counts) : "";
      archive & packed;
      if (Archive::is_loading::value) *counts = unpack_counts(packed);
    }
  }
};

/// Counts candidates in any number of batches of baskets.
class ItemsetCounter {
 public:
  explicit ItemsetCounter(const Candidates& candidates);
  ItemsetCounter(ItemsetCounter&&) noexcept;
  ItemsetCounter& operator=(ItemsetCounter&&) noexcept;
  ~ItemsetCounter();

  void add(const Baskets& baskets);
  /// Once, after the last batch.
  ItemsetCounts counts();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fareflow
