#include "engine/bucket_loader.hpp"

#include <algorithm>

namespace fareflow::engine {

BucketLoader::BucketLoader(RunState& run, const std::string& space, Tally* tally)
    : run_(run), space_(run.inputs.spaces.at(space)), tally_(tally) {
  bucket_.space_ = space;
  if (tally != nullptr) return;
  for (const RowPile& pile : space_.piles) {
    bucket_.inputs_.push_back(pile.input);
    bucket_.rows_.emplace_back(*pile.schema);
  }
  sorter_.emplace(run.inputs.codes, bucket_.rows_, bucket_.people_);
}

void BucketLoader::load(int number, const std::function<void(Bucket&)>& visit) {
  const auto has_bytes = [&](const RowPile& pile) {
    return pile.pile >= 0 && run_.piles.size(pile.pile, number) > 0;
  };
  const bool always = tally_ != nullptr && tally_->always_visits(number);
  if (!always && std::ranges::none_of(space_.piles, has_bytes)) return;
  bucket_.number_ = number;
  const auto show = [&] {
    bucket_.products_.clear();
    visit(bucket_);
  };

  if (tally_ != nullptr) {
    cell_bytes_.clear();
    run_.piles.load(space_.piles[0].pile, number, cell_bytes_);
    bucket_.cells_ = &tally_->unpack(number, cell_bytes_);
    return show();
  }
  for (std::size_t i = 0; i < space_.piles.size(); ++i) {
    bucket_.rows_[i].clear();
    if (has_bytes(space_.piles[i]))
      run_.piles.load(space_.piles[i].pile, number, bucket_.rows_[i].texts.bytes);
  }
  sorter_->sort();
  while (sorter_->next_slice(run_.job.slice_rows)) show();
}

}  // namespace fareflow::engine
