#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "learn/itemset_counter.hpp"

namespace fareflow {

struct AprioriSettings {
  /// A set is frequent in at least this share of the baskets, and in at least `min_baskets` of them.
  double min_support = 0;
  double min_baskets = 1;
  /// Raises the support until no more items than this are frequent, and no more pairs; 0 for no limit.
  int max_frequent = 0;
  /// Items in a set; 0 for no limit.
  int max_size = 0;
  /// Sets within this share of being frequent are extended too, so that new baskets seldom move the border.
  double margin = 0;
  /// A support whose candidates need more is refused with an InputError.
  std::int64_t memory_bytes = std::int64_t{1} << 30;
};

struct FrequentSet {
  Itemset items;
  std::int64_t count;  ///< the sum of degrees: kFullDegree for each basket that holds it fully

  bool operator==(const FrequentSet&) const = default;
};

/// Apriori with exact counts, for baskets that may lie anywhere: count `next()` in all of them, `record` the
/// sum, and repeat until `next()` is empty.
///
/// It keeps every count, also those of the negative border: the infrequent sets whose subsets are all
/// frequent. To add or remove baskets, count `kept()` in those alone and `adjust`. `next()` then stays empty
/// unless the border has moved, and the result is that of a fresh start (Thomas, Bodagala, Alsabti and
/// Ranka).
class Apriori {
 public:
  Candidates next(const AprioriSettings& settings) const;
  void record(const Candidates& candidates, ItemsetCounts counts);

  const Candidates& kept() const { return kept_; }
  void adjust(const ItemsetCounts& counts, int sign) { counts_.add(counts, sign); }
  /// `new_code` must keep the items' order.
  void recode(const std::function<Item(Item)>& new_code);

  /// Of every item that occurs, frequent or not.
  const SparseCounts& item_counts() const { return counts_.items; }
  std::int64_t baskets() const { return counts_.baskets; }
  /// The least count of a frequent set.
  std::int64_t threshold(const AprioriSettings& settings) const;
  /// By size, then in lexical order. It needs `next()` to be empty.
  std::vector<FrequentSet> frequent(const AprioriSettings& settings) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & kept_ & counts_;
  }

 private:
  std::int64_t threshold_for_items(const AprioriSettings& settings) const;
  Itemset items_from(std::int64_t least) const;
  std::vector<FrequentSet> pairs_from(std::int64_t least) const;
  std::vector<Itemset> uncounted_sets(std::int64_t least, const AprioriSettings& settings) const;

  Candidates kept_;
  ItemsetCounts counts_;
};

/// The whole of Apriori, on baskets that are all at hand.
std::vector<FrequentSet> frequent_itemsets(const Baskets& baskets, const AprioriSettings& settings);

}  // namespace fareflow
