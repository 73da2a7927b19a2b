#include "learn/forest.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/hash.hpp"

namespace fareflow {
namespace {

using Votes = std::array<std::uint16_t, kMostClasses>;

void add_vote(Votes& votes, const std::uint8_t* shares, std::uint32_t leaf) {
  using Narrow [[gnu::vector_size(kMostClasses)]] = std::uint8_t;
  using Wide [[gnu::vector_size(2 * kMostClasses)]] = std::uint16_t;
  Narrow vote;
  std::memcpy(&vote, shares + std::size_t{leaf} * kMostClasses, sizeof vote);
  votes = std::bit_cast<Votes>(std::bit_cast<Wide>(votes) + __builtin_convertvector(vote, Wide));
}

/// Calls `visit` with each run of rows that fits a RowBlock.
template <class Visit>
void for_each_block(std::span<const std::uint32_t> rows, Visit visit) {
  for (std::size_t first = 0; first < rows.size(); first += RowBlock::kRows) {
    visit(rows.subspan(first, std::min(RowBlock::kRows, rows.size() - first)));
  }
}

/// Without any vote, all stay zero.
void normalise(ClassShares& votes) {
  const float scale = 1 / std::max(std::accumulate(votes.begin(), votes.end(), 0.0F), 1.0F);
  for (float& vote : votes) vote *= scale;
}

}  // namespace

// Poisson with mean 1, which is the bootstrap of a large sample and needs no list of the groups.
int Forest::draws(std::size_t tree, std::uint64_t group) const {
  constexpr std::array kCumulative = {0.367879, 0.735759, 0.919699, 0.981012, 0.996340, 0.999406};
  const std::uint64_t bits = combine(combine(seed, tree), group) >> 32;
  int count = 0;
#pragma GCC unroll 6
  for (const double share : kCumulative) count += bits >= static_cast<std::uint64_t>(share * 0x1p32) ? 1 : 0;
  return count;
}

std::vector<ClassShares> vote_out_of_bag(const Forest& forest, const LabelledRows& rows) {
  std::vector<std::uint32_t> all(rows.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<ClassShares> shares(rows.size());
  RowBlock block;
  for_each_block(all, [&](std::span<const std::uint32_t> some) {
    block.load(forest.binning, rows.values, some);
    std::vector<Votes> votes(some.size());
    for (std::size_t tree = 0; tree < forest.voters.size(); ++tree) {
      const auto leaves = block.descend(forest.voters[tree].tree);
      for (std::size_t i = 0; i < some.size(); ++i) {
        if (forest.draws(tree, rows.groups[some[i]]) > 0) continue;
        add_vote(votes[i], forest.voters[tree].shares.data(), leaves[i]);
      }
    }
    for (std::size_t i = 0; i < some.size(); ++i) {
      std::ranges::copy(votes[i], shares[some[i]].begin());
      normalise(shares[some[i]]);
    }
  });
  return shares;
}

int choose_leaf_rows(const LabelledRows& rows, ForestSettings settings) {
  settings.trees = std::min(settings.trees, 32);
  int best = 0;
  double least_error = 0;
  for (const int leaf_rows : {2, 5, 10, 25, 100, 500}) {
    settings.leaf_rows = leaf_rows;
    const std::vector<ClassShares> shares = vote_out_of_bag(grow_forest(rows, settings), rows);
    double error = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      error += 1 - 2 * shares[row][rows.classes[row]];
      for (const float share : shares[row]) error += share * share;
    }
    // The error falls and then rises, so the first rise ends the search.
    if (best != 0 && error >= least_error) break;
    best = leaf_rows;
    least_error = error;
  }
  return best;
}

std::span<const ClassShares> ForestScorer::vote(const Forest& forest, std::span<const float> values,
                                                float settled) {
  constexpr std::size_t kFirstTrees = 12;
  shares_.assign(values.size() / forest.binning.features(), {});
  open_.resize(shares_.size());
  std::iota(open_.begin(), open_.end(), 0);
  for (std::size_t asked = 0; asked < forest.voters.size() && !open_.empty();) {
    const std::size_t end =
        std::min(settled > 1 ? kMostTrees : std::max(kFirstTrees, 3 * asked), forest.voters.size());
    for_each_block(open_, [&](std::span<const std::uint32_t> some) {
      block_.load(forest.binning, values, some);
      block_votes_.assign(some.size(), {});
      for (const Forest::Voter& voter : std::span(forest.voters).subspan(asked, end - asked)) {
        Votes* votes = block_votes_.data();
        const std::uint8_t* const shares = voter.shares.data();
        for (const std::uint32_t leaf : block_.descend(voter.tree)) add_vote(*votes++, shares, leaf);
      }
      for (std::size_t i = 0; i < some.size(); ++i) {
        for (int label = 0; label < kMostClasses; ++label) shares_[some[i]][label] += block_votes_[i][label];
      }
    });
    asked = end;
    const float enough = settled * 255 * static_cast<float>(asked);
    std::erase_if(open_, [&](std::uint32_t row) { return std::ranges::max(shares_[row]) >= enough; });
  }
  for (ClassShares& shares : shares_) normalise(shares);
  return shares_;
}

}  // namespace fareflow
