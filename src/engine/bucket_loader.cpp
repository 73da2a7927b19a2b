#include "engine/bucket_loader.hpp"

#include <algorithm>

#include "engine/row_codec.hpp"

namespace fareflow::engine {

BucketLoader::BucketLoader(RunState& run, const std::string& space, Tally* tally)
    : run_(run), space_(run.inputs.spaces.at(space)), tally_(tally) {
  bucket_.space_ = space;
  if (tally != nullptr) return;
  for (const RowPile& pile : space_.piles) {
    unsorted_.emplace_back(*pile.schema);
    bucket_.inputs_.push_back(pile.input);
    bucket_.rows_.emplace_back(*pile.schema);
  }
}

Bucket* BucketLoader::load(int number) {
  const auto has_bytes = [&](const RowPile& pile) {
    return pile.pile >= 0 && run_.piles.size(pile.pile, number) > 0;
  };
  const bool always = tally_ != nullptr && tally_->always_visits(number);
  if (!always && std::ranges::none_of(space_.piles, has_bytes)) return nullptr;
  bucket_.number_ = number;
  bucket_.products_.clear();

  if (tally_ != nullptr) {
    cell_bytes_.clear();
    run_.piles.load(space_.piles[0].pile, number, cell_bytes_);
    bucket_.cells_ = &tally_->unpack(number, cell_bytes_);
    return &bucket_;
  }
  for (std::size_t i = 0; i < unsorted_.size(); ++i) {
    const RowPile& pile = space_.piles[i];
    unsorted_[i].clear();
    if (!has_bytes(pile)) continue;
    run_.piles.load(pile.pile, number, unsorted_[i].texts.bytes);
    unpack_rows(pile.rows[number], run_.inputs.codes, unsorted_[i]);
  }
  bucket_.people_.gather(unsorted_, bucket_.rows_);
  return &bucket_;
}

}  // namespace fareflow::engine
