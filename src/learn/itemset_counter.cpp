#include "learn/itemset_counter.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/hash.hpp"

namespace fareflow {
namespace itemset_counting {

/// An item by its place in a list of items.
struct Placed {
  std::uint32_t place : 24;
  std::uint32_t degree : 8;
};

class Places {
 public:
  explicit Places(const Itemset& items) : sieve_(items.empty() ? 0 : 1 << kSieveBits) {
    for (const Item item : items) {
      places_.emplace(item, places_.size());
      sieve_[hole(item)] = 1;
    }
  }

  std::uint32_t size() const { return places_.size(); }
  std::uint32_t of(Item item) const { return places_.at(item); }
  /// Leaves out the items that are not listed.
  void append(std::span<const Baskets::Entry> basket, std::vector<Placed>& placed) const {
    for (const Baskets::Entry entry : basket) {
      const auto found = places_.find(Item{entry.item});
      if (found != places_.end()) placed.push_back({found->second, static_cast<Degree>(entry.degree)});
    }
  }

  /// Visits every basket that has `least` of the items, and a few others. Most have not, and finding that
  /// out takes no branch.
  template <class Visit>
  void for_each_holder(const Baskets& baskets, std::size_t least, Visit visit) {
    constexpr std::size_t kStep = 512;
    for (std::size_t first = 0; first < baskets.size() && !places_.empty(); first += kStep) {
      const std::size_t end = std::min(first + kStep, baskets.size());
      const auto entries = baskets.entries(first, end);
      hits_.resize(std::max(hits_.size(), entries.size() + 1));
      for (std::uint32_t i = 0, hits = 0; i < entries.size(); ++i)
        hits_[i + 1] = hits += sieve_[hole(entries[i].item)];
      for (std::size_t basket = first, start = 0; basket < end; ++basket) {
        const std::uint32_t before = hits_[start];
        start += baskets[basket].size();
        if (hits_[start] - before >= least) visit(baskets[basket]);
      }
    }
  }

 private:
  static constexpr int kSieveBits = 15;
  static std::size_t hole(Item item) { return item * kGoldenRatio >> (64 - kSieveBits); }

  boost::unordered_flat_map<Item, std::uint32_t> places_;
  std::vector<std::uint8_t> sieve_;  ///< 1 where a listed item falls
  std::vector<std::uint32_t> hits_;  ///< in the sieve, before each entry
};

/// Pairs go in a square table while that is small, and else in a hash table of those that occur.
class PairCounter {
 public:
  explicit PairCounter(const Itemset& items)
      : places_(items), table_(items.size() <= kMaxTableItems ? items.size() * items.size() : 0) {}

  void add(const Baskets& baskets) {
    places_.for_each_holder(baskets, 2, [&](std::span<const Baskets::Entry> basket) {
      placed_.clear();
      places_.append(basket, placed_);
      if (table_.empty()) {
        for_each_pair([&](std::uint64_t key, Degree degree) { sparse_.add(key, degree); });
      } else {
        for_each_pair([&](std::uint64_t key, Degree degree) { table_[key] += degree; });
      }
    });
  }

  SparseCounts take() {
    SparseCounts counts = sparse_.take();
    for (std::size_t key = 0; key < table_.size(); ++key) {
      if (table_[key] != 0) counts.emplace_back(key, table_[key]);
    }
    return counts;
  }

 private:
  static constexpr std::size_t kMaxTableItems = 1200;  // 11 MiB

  void for_each_pair(auto visit) const {
    for (auto first = placed_.begin(); first != placed_.end(); ++first) {
      const std::uint64_t row = std::uint64_t{first->place} * places_.size();
      for (auto second = first + 1; second != placed_.end(); ++second) {
        visit(row + second->place, std::min<std::uint32_t>(first->degree, second->degree));
      }
    }
  }

  Places places_;
  std::vector<std::int64_t> table_;
  KeyCounter sparse_;
  std::vector<Placed> placed_;
};

/// The distinct items of `sets`, leaving out the first `skip` of each.
Itemset items_of(std::span<const Itemset> sets, std::size_t skip) {
  Itemset items;
  for (const Itemset& set : sets) items.insert(items.end(), set.begin() + skip, set.end());
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

/// Counts larger sets by their first item. The baskets that hold it are laid out a tile at a time: a row of
/// degrees for each other item. A set's row is then the least of its prefix's row and its last item's, which
/// takes a few vector instructions and no branch.
class SetCounter {
 public:
  explicit SetCounter(std::span<const Itemset> sets)
      : places_(items_of(sets, 0)), families_(places_.size()), row_of_(places_.size()) {
    while (!sets.empty()) {
      const auto end = std::ranges::find_if(sets, [&](const Itemset& set) { return set[0] != sets[0][0]; });
      add_family({sets.begin(), end});
      sets = {end, sets.end()};
    }
  }

  void add(const Baskets& baskets) {
    places_.for_each_holder(baskets, shortest_, [&](auto basket) { add_basket(basket); });
  }

  std::vector<std::int64_t> counts() {
    flush();
    std::vector<std::int64_t> counts(ends_.size());
    std::ranges::transform(ends_, counts.begin(), [&](std::size_t step) { return steps_[step].count; });
    return counts;
  }

 private:
  static constexpr std::size_t kBatchItems = 1 << 18;
  using Row = std::array<Degree, 128>;

  /// A node of the sets' prefix tree. They are kept in depth-first order.
  struct Step {
    std::uint32_t depth;  ///< the size of its prefix
    std::uint32_t row;    ///< of its last item
    std::int64_t count = 0;
  };
  /// The sets that start with one item.
  struct Family {
    std::vector<std::uint32_t> others;  ///< the places of their other items, which have rows from 1
    std::size_t first_step = 0, end_step = 0;
    /// For each basket of the batch that holds the item: where it lies, and where the basket ends.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> holders;
  };

  void add_basket(std::span<const Baskets::Entry> basket) {
    const std::size_t start = batch_.size();
    places_.append(basket, batch_);
    const std::uint32_t end = batch_.size();
    for (std::uint32_t at = start; at + shortest_ <= end; ++at) {
      Family& family = families_[batch_[at].place];
      if (!family.others.empty()) family.holders.emplace_back(at, end);
    }
    if (batch_.size() >= kBatchItems) flush();
  }

  void add_family(std::span<const Itemset> sets) {
    Family& family = families_[places_.of(sets[0][0])];
    const Itemset others = items_of(sets, 1);
    for (const Item item : others) family.others.push_back(places_.of(item));
    tile_.resize(std::max(tile_.size(), others.size() + 1));
    family.first_step = steps_.size();
    for (std::span<const Item> before = std::span(sets[0]).first(1); const Itemset& set : sets) {
      for (std::uint32_t depth = std::ranges::mismatch(set, before).in1 - set.begin(); depth < set.size();
           ++depth) {
        steps_.emplace_back(depth, std::ranges::lower_bound(others, set[depth]) - others.begin() + 1);
      }
      ends_.push_back(steps_.size() - 1);
      shortest_ = std::min(shortest_, set.size());
      prefixes_.resize(std::max(prefixes_.size(), set.size()));
      sums_.resize(prefixes_.size());
      before = set;
    }
    family.end_step = steps_.size();
  }

  void flush() {
    for (Family& family : families_) {
      if (family.holders.empty()) continue;
      for (std::size_t i = 0; i < family.others.size(); ++i) row_of_[family.others[i]] = i + 1;
      for (std::size_t first = 0; first < family.holders.size(); first += sizeof(Row))
        count_tile(family, first);
      for (const std::uint32_t place : family.others) row_of_[place] = 0;
      family.holders.clear();
    }
    batch_.clear();
  }

  void count_tile(const Family& family, std::size_t first_holder) {
    Row* const tile = tile_.data();
    std::fill_n(tile, family.others.size() + 1, Row{});
    const std::uint32_t* const row_of = row_of_.data();
    const Placed* const batch = batch_.data();
    for (std::size_t column = 0; column < std::min(sizeof(Row), family.holders.size() - first_holder);
         ++column) {
      const auto [at, end] = family.holders[first_holder + column];
      prefixes_[0][column] = batch[at].degree;
      for (const Placed item : std::span(batch + at + 1, batch + end))
        tile[row_of[item.place]][column] = item.degree;
    }
    Row* const prefixes = prefixes_.data();
    int* const sums = sums_.data();
    sums[0] = std::accumulate(prefixes[0].begin(), prefixes[0].end(), 0);
    for (Step& step : std::span(steps_).subspan(family.first_step, family.end_step - family.first_step)) {
      const std::uint32_t depth = step.depth;
      step.count += sums[depth] =
          sums[depth - 1] - intersect(prefixes[depth - 1], tile[step.row], prefixes[depth]);
    }
  }

  /// Returns by how much the sum of `both` falls short of that of `a`.
  static int intersect(const Row& __restrict a, const Row& __restrict b, Row& __restrict both) {
    // Written as distances from `a`, since processors sum those of 16 or 32 bytes in one instruction.
    int lost = 0;
    for (std::size_t i = 0; i < sizeof(Row); ++i) {
      both[i] = a[i] < b[i] ? a[i] : b[i];
      lost += std::abs(a[i] - both[i]);
    }
    return lost;
  }

  Places places_;
  std::vector<Family> families_;  ///< by place
  std::vector<Step> steps_;
  std::vector<std::size_t> ends_;  ///< each set's step
  std::size_t shortest_ = std::numeric_limits<std::size_t>::max();

  std::vector<Placed> batch_;
  std::vector<std::uint32_t> row_of_;  ///< by place; row 0 takes the items that the family lacks
  std::vector<Row> tile_;
  std::vector<Row> prefixes_;  ///< by depth
  std::vector<int> sums_;      ///< of those
};

}  // namespace itemset_counting

using namespace itemset_counting;

void ItemsetCounts::add(const ItemsetCounts& other, int sign) {
  baskets += sign * other.baskets;
  pairings += sign * other.pairings;
  add_counts(items, other.items, sign);
  add_counts(pairs, other.pairs, sign);
  sets.resize(std::max(sets.size(), other.sets.size()));
  for (std::size_t i = 0; i < other.sets.size(); ++i) sets[i] += sign * other.sets[i];
}

struct ItemsetCounter::State {
  bool count_items;
  PairCounter pairs;
  SetCounter sets;
  KeyCounter items;
  std::int64_t baskets = 0;
  std::int64_t pairings = 0;
};

ItemsetCounter::ItemsetCounter(const Candidates& candidates)
    : state_(new State{candidates.items, PairCounter(candidates.paired), SetCounter(candidates.sets)}) {}
ItemsetCounter::ItemsetCounter(ItemsetCounter&&) noexcept = default;
ItemsetCounter& ItemsetCounter::operator=(ItemsetCounter&&) noexcept = default;
ItemsetCounter::~ItemsetCounter() = default;

void ItemsetCounter::add(const Baskets& baskets) {
  State& state = *state_;
  state.baskets += baskets.size();
  std::int64_t ordered_pairs = 0;
  for (std::size_t i = 0; state.count_items && i < baskets.size(); ++i)
    ordered_pairs += baskets[i].size() * (baskets[i].size() - 1);
  state.pairings += ordered_pairs / 2;
  state.pairs.add(baskets);
  state.sets.add(baskets);
  if (state.count_items) state.items.add(baskets.entries(0, baskets.size()));
}

ItemsetCounts ItemsetCounter::counts() {
  return {state_->baskets, state_->pairings, state_->items.take(), state_->pairs.take(),
          state_->sets.counts()};
}

}  // namespace fareflow
