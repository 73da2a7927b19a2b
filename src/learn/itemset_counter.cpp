#include "learn/itemset_counter.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <boost/unordered/unordered_flat_map.hpp>

namespace fareflow {
namespace itemset_counting {

template <class Value>
using HashMap = boost::unordered_flat_map<std::uint64_t, Value>;

/// An item by its place in a list of items.
struct Placed {
  std::uint32_t place : 24;
  std::uint32_t degree : 8;
};

class Places {
 public:
  explicit Places(const Itemset& items) {
    for (const Item item : items) places_.emplace(item, places_.size());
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

 private:
  HashMap<std::uint32_t> places_;
};

SparseCounts sorted(const HashMap<std::int64_t>& map) {
  SparseCounts counts(map.begin(), map.end());
  std::ranges::sort(counts);
  return counts;
}

/// Pairs go in a square table while that is small, and else in a hash table of those that occur.
class PairCounter {
 public:
  explicit PairCounter(const Itemset& items)
      : places_(items), table_(items.size() <= kMaxTableItems ? items.size() * items.size() : 0) {}

  void add(std::span<const Baskets::Entry> basket) {
    placed_.clear();
    places_.append(basket, placed_);
    if (table_.empty()) {
      add_placed(map_);
    } else {
      add_placed(table_);
    }
  }

  SparseCounts counts() const {
    SparseCounts counts = sorted(map_);
    for (std::size_t key = 0; key < table_.size(); ++key) {
      if (table_[key] != 0) counts.emplace_back(key, table_[key]);
    }
    return counts;
  }

 private:
  static constexpr std::size_t kMaxTableItems = 1200;  // 11 MiB

  void add_placed(auto& counts) const {
    for (auto first = placed_.begin(); first != placed_.end(); ++first) {
      const std::uint64_t row = std::uint64_t{first->place} * places_.size();
      for (auto second = first + 1; second != placed_.end(); ++second) {
        counts[row + second->place] += std::min<std::uint32_t>(first->degree, second->degree);
      }
    }
  }

  Places places_;
  std::vector<std::int64_t> table_;
  HashMap<std::int64_t> map_;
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

  void add(std::span<const Baskets::Entry> basket) {
    if (basket.size() < shortest_) return;
    const std::size_t start = batch_.size();
    places_.append(basket, batch_);
    const std::uint32_t end = batch_.size();
    for (std::uint32_t at = start; at + shortest_ <= end; ++at) {
      Family& family = families_[batch_[at].place];
      if (!family.others.empty()) family.holders.emplace_back(at, end);
    }
    if (batch_.size() >= kBatchItems) flush();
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
    for (Step& step : std::span(steps_).subspan(family.first_step, family.end_step - family.first_step)) {
      step.count += intersect(prefixes_[step.depth - 1], tile[step.row], prefixes_[step.depth]);
    }
  }

  /// Returns the sum of the degrees.
  static int intersect(const Row& __restrict a, const Row& __restrict b, Row& __restrict both) {
    std::uint16_t sum = 0;
    for (std::size_t i = 0; i < sizeof(Row); ++i) sum += both[i] = a[i] < b[i] ? a[i] : b[i];
    return sum;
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
};

void add_sparse(SparseCounts& counts, const SparseCounts& more, int sign) {
  SparseCounts sums;
  sums.reserve(std::max(counts.size(), more.size()));
  auto own = counts.begin();
  for (const auto& [key, count] : more) {
    while (own != counts.end() && own->first < key) sums.push_back(*own++);
    const std::int64_t sum = sign * count + (own != counts.end() && own->first == key ? own++->second : 0);
    if (sum != 0) sums.emplace_back(key, sum);
  }
  sums.insert(sums.end(), own, counts.end());
  counts = std::move(sums);
}

}  // namespace itemset_counting

using namespace itemset_counting;

void ItemsetCounts::add(const ItemsetCounts& other, int sign) {
  baskets += sign * other.baskets;
  pairings += sign * other.pairings;
  add_sparse(items, other.items, sign);
  add_sparse(pairs, other.pairs, sign);
  sets.resize(std::max(sets.size(), other.sets.size()));
  for (std::size_t i = 0; i < other.sets.size(); ++i) sets[i] += sign * other.sets[i];
}

struct ItemsetCounter::State {
  bool count_items;
  bool count_pairs;
  PairCounter pairs;
  SetCounter sets;
  HashMap<std::int64_t> items;
  std::int64_t baskets = 0;
  std::int64_t pairings = 0;
};

ItemsetCounter::ItemsetCounter(const Candidates& candidates)
    : state_(new State{candidates.items, !candidates.paired.empty(), PairCounter(candidates.paired),
                       SetCounter(candidates.sets)}) {}
ItemsetCounter::ItemsetCounter(ItemsetCounter&&) noexcept = default;
ItemsetCounter& ItemsetCounter::operator=(ItemsetCounter&&) noexcept = default;
ItemsetCounter::~ItemsetCounter() = default;

void ItemsetCounter::add(const Baskets& baskets) {
  State& state = *state_;
  state.baskets += baskets.size();
  for (std::size_t i = 0; i < baskets.size(); ++i) {
    const std::span<const Baskets::Entry> basket = baskets[i];
    state.pairings += basket.size() * (basket.size() - 1) / 2;
    if (state.count_items) {
      for (const Baskets::Entry entry : basket) state.items[Item{entry.item}] += entry.degree;
    }
    if (state.count_pairs && basket.size() > 1) state.pairs.add(basket);
    state.sets.add(basket);
  }
}

ItemsetCounts ItemsetCounter::counts() {
  return {state_->baskets, state_->pairings, sorted(state_->items), state_->pairs.counts(),
          state_->sets.counts()};
}

}  // namespace fareflow
