#include "learn/apriori.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/error.hpp"

namespace fareflow {
namespace {

// With the tables that count them and the copies that merging makes.
constexpr std::int64_t kBytesPerPair = 80;
constexpr std::int64_t kBytesPerSet = 400;

[[noreturn]] void refuse(const std::string& candidates, const AprioriSettings& settings) {
  throw InputError("the support is too low: " + candidates + " do not fit in " +
                   std::to_string(settings.memory_bytes >> 20) +
                   " MiB. Raise min_support, lower max_size, or allow more memory");
}

bool allows(const AprioriSettings& settings, int size) {
  return settings.max_size == 0 || size <= settings.max_size;
}

/// The sets one item larger all of whose subsets are in `sets`, in lexical order. It stops past `limit`.
std::vector<Itemset> extend(const std::vector<Itemset>& sets, std::size_t limit) {
  std::vector<Itemset> larger;
  Itemset subset;
  for (auto a = sets.begin(); a != sets.end() && larger.size() <= limit; ++a) {
    for (auto b = a + 1; b != sets.end() && std::equal(a->begin(), a->end() - 1, b->begin()); ++b) {
      // Without its last or last but one item the new set is `a` or `b`. Try it without each of the others.
      subset.assign(a->begin() + 1, a->end());
      subset.push_back(b->back());
      std::size_t left_out = 0;
      for (; left_out + 1 < a->size() && std::binary_search(b, sets.end(), subset); ++left_out) {
        subset[left_out] = (*a)[left_out];
      }
      if (left_out + 1 < a->size()) continue;
      subset.push_back(b->back());
      subset[left_out] = a->back();
      larger.push_back(subset);
    }
  }
  return larger;
}

/// The least count from `least` up that no more than `most` of `counted` reach.
std::int64_t count_of_top(const SparseCounts& counted, std::size_t most, std::int64_t least) {
  std::vector<std::int64_t> counts;
  for (const auto& [key, count] : counted) {
    if (count >= least) counts.push_back(count);
  }
  if (counts.size() <= most) return least;
  std::ranges::nth_element(counts, counts.begin() + most, std::greater());
  return counts[most] + 1;
}

/// `least` less the margin. Where counts are flat that would take in nearly everything, so it at most doubles
/// them.
std::int64_t with_margin(std::int64_t least, const SparseCounts& counted, const AprioriSettings& settings) {
  constexpr std::size_t kFew = 100;
  if (settings.margin == 0) return least;
  const std::size_t frequent =
      std::ranges::count_if(counted, [&](const auto& entry) { return entry.second >= least; });
  const auto lower = static_cast<std::int64_t>(least * (1 - settings.margin));
  return std::min(least, count_of_top(counted, 2 * frequent + kFew, std::max<std::int64_t>(lower, 1)));
}

}  // namespace

std::int64_t Apriori::threshold_for_items(const AprioriSettings& settings) const {
  const double baskets = std::max(settings.min_support * counts_.baskets, settings.min_baskets);
  // 0.07 of 100 baskets is 7, though the product comes out a little larger.
  const auto least = std::max<std::int64_t>(std::llround(std::ceil(baskets * kFullDegree * (1 - 1e-12))), 1);
  return settings.max_frequent > 0 ? count_of_top(counts_.items, settings.max_frequent, least) : least;
}

std::int64_t Apriori::threshold(const AprioriSettings& settings) const {
  const bool limits_pairs = settings.max_frequent > 0 && allows(settings, 2);
  const std::int64_t least = threshold_for_items(settings);
  return limits_pairs ? count_of_top(counts_.pairs, settings.max_frequent, least) : least;
}

Itemset Apriori::items_from(std::int64_t least) const {
  Itemset items;
  for (const auto& [item, count] : counts_.items) {
    if (count >= least) items.push_back(item);
  }
  return items;
}

std::vector<FrequentSet> Apriori::pairs_from(std::int64_t least) const {
  const Itemset& paired = kept_.paired;
  std::vector<FrequentSet> pairs;
  for (const auto& [key, count] : counts_.pairs) {
    if (count >= least) pairs.push_back({{paired[key / paired.size()], paired[key % paired.size()]}, count});
  }
  return pairs;
}

/// The sets of three or more that may reach `least` and have no count yet. A pass costs more than a few idle
/// candidates, so while they are few, those of the next sizes come too, as if all the uncounted were
/// frequent.
std::vector<Itemset> Apriori::uncounted_sets(std::int64_t least, const AprioriSettings& settings) const {
  constexpr std::size_t kLookAhead = 4, kMostIdle = 30'000;
  const std::size_t room =
      std::max<std::int64_t>(settings.memory_bytes / kBytesPerSet - std::ssize(kept_.sets), 0);
  std::vector<Itemset> level;
  for (FrequentSet& pair : pairs_from(least)) level.push_back(std::move(pair.items));
  std::vector<Itemset> uncounted;
  std::size_t wanted = room;
  for (int size = 3; !level.empty() && allows(settings, size); ++size) {
    const bool needed = uncounted.empty();
    const std::size_t limit = wanted - uncounted.size();
    std::vector<Itemset> larger = extend(level, limit + kept_.sets.size());
    level.clear();
    std::vector<Itemset> fresh;
    for (Itemset& set : larger) {
      const auto found = std::ranges::lower_bound(kept_.sets, set);
      const bool counted = found != kept_.sets.end() && *found == set;
      if (!counted) fresh.push_back(set);
      if (!counted || counts_.sets[found - kept_.sets.begin()] >= least) level.push_back(std::move(set));
    }
    if (fresh.size() > limit && needed)
      refuse("the candidates of " + std::to_string(size) + " items", settings);
    if (fresh.size() > limit) break;
    if (needed)
      wanted = std::min(room, fresh.size() + std::min(kLookAhead * fresh.size() + room / 100, kMostIdle));
    uncounted.insert(uncounted.end(), std::move_iterator(fresh.begin()), std::move_iterator(fresh.end()));
  }
  std::ranges::sort(uncounted);
  return uncounted;
}

Candidates Apriori::next(const AprioriSettings& settings) const {
  if (!kept_.items) return {.items = true};
  if (!allows(settings, 2)) return {};
  const std::int64_t least_for_items = threshold_for_items(settings);
  const Itemset items = items_from(least_for_items);
  if (items.size() > 1 && !std::ranges::includes(kept_.paired, items)) {
    Itemset paired = items_from(with_margin(least_for_items, counts_.items, settings));
    const std::int64_t pairs =
        std::min<std::int64_t>(paired.size() * (paired.size() - 1) / 2, counts_.pairings);
    if (pairs * kBytesPerPair > settings.memory_bytes) {
      refuse("up to " + std::to_string(pairs) + " pairs of " + std::to_string(paired.size()) + " items",
             settings);
    }
    return {.paired = std::move(paired)};
  }
  const std::int64_t least = threshold(settings);
  const std::int64_t nearly = with_margin(least, counts_.pairs, settings);
  std::vector<Itemset> sets = uncounted_sets(least, settings);
  return {.sets = sets.empty() || nearly == least ? std::move(sets) : uncounted_sets(nearly, settings)};
}

void Apriori::record(const Candidates& candidates, ItemsetCounts counts) {
  if (candidates.items) {
    kept_.items = true;
    counts_.baskets = counts.baskets;
    counts_.pairings = counts.pairings;
    counts_.items = std::move(counts.items);
  }
  if (!candidates.paired.empty()) {
    kept_.paired = candidates.paired;
    counts_.pairs = std::move(counts.pairs);
  }
  counts.sets.resize(candidates.sets.size());
  std::vector<Itemset> sets;
  std::vector<std::int64_t> set_counts;
  for (std::size_t old = 0, fresh = 0; old < kept_.sets.size() || fresh < candidates.sets.size();) {
    const bool from_old = fresh == candidates.sets.size() ||
                          (old < kept_.sets.size() && kept_.sets[old] < candidates.sets[fresh]);
    sets.push_back(from_old ? std::move(kept_.sets[old]) : Itemset(candidates.sets[fresh]));
    set_counts.push_back(from_old ? counts_.sets[old++] : counts.sets[fresh++]);
  }
  kept_.sets = std::move(sets);
  counts_.sets = std::move(set_counts);
}

void Apriori::recode(const std::function<Item(Item)>& new_code) {
  for (auto& [item, count] : counts_.items) item = new_code(item);
  std::ranges::transform(kept_.paired, kept_.paired.begin(), new_code);
  for (Itemset& set : kept_.sets) std::ranges::transform(set, set.begin(), new_code);
}

std::vector<FrequentSet> Apriori::frequent(const AprioriSettings& settings) const {
  const std::int64_t least = threshold(settings);
  std::vector<FrequentSet> sets = pairs_from(least);
  for (const auto& [item, count] : counts_.items) {
    if (count >= least) sets.push_back({{item}, count});
  }
  for (std::size_t i = 0; i < kept_.sets.size(); ++i) {
    if (counts_.sets[i] >= least) sets.push_back({kept_.sets[i], counts_.sets[i]});
  }
  std::erase_if(sets, [&](const FrequentSet& set) { return !allows(settings, set.items.size()); });
  std::ranges::stable_sort(sets, {}, [](const FrequentSet& set) { return set.items.size(); });
  return sets;
}

std::vector<FrequentSet> frequent_itemsets(const Baskets& baskets, const AprioriSettings& settings) {
  Apriori miner;
  for (Candidates next = miner.next(settings); !next.empty(); next = miner.next(settings)) {
    ItemsetCounter counter(next);
    counter.add(baskets);
    miner.record(next, counter.counts());
  }
  return miner.frequent(settings);
}

}  // namespace fareflow
