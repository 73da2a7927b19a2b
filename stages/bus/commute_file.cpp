#include "stages/bus/commute_file.hpp"

#include <algorithm>

namespace fareflow::stages {

void CommuteFile::add(const engine::Bucket& bucket, std::vector<Entry> entries) {
  if (entries.empty()) return;
  if (!file_) file_.emplace(File::scratch(bucket.context().job().scratch));
  for (Entry& entry : entries) entry.card += bucket.people().before();
  const std::string_view bytes(reinterpret_cast<const char*>(entries.data()),
                               std::span(entries).size_bytes());
  file_->write_at(bytes_, bytes);
  slices_[bucket.number()].push_back({entries.front().card, entries.back().card, bytes_, entries.size()});
  bytes_ += std::ssize(bytes);
}

std::vector<CommuteFile::Entry> CommuteFile::of(const engine::Bucket& bucket) const {
  const auto found = slices_.find(bucket.number());
  if (found == slices_.end()) return {};
  // This pass may cut the bucket elsewhere than the one that wrote it.
  const std::size_t first_card = bucket.people().before(), end_card = first_card + bucket.people().size();
  std::vector<Entry> entries;
  for (auto slice = std::ranges::lower_bound(found->second, first_card, {}, &Slice::last_card);
       slice != found->second.end() && slice->first_card < end_card; ++slice) {
    entries.resize(entries.size() + slice->entries);
    const std::span<Entry> added = std::span(entries).last(slice->entries);
    file_->read_at(slice->offset, {reinterpret_cast<char*>(added.data()), added.size_bytes()});
  }
  // The cards of earlier slices wrap round to large numbers.
  for (Entry& entry : entries) entry.card -= first_card;
  std::erase_if(entries, [&](const Entry& entry) { return entry.card >= bucket.people().size(); });
  return entries;
}

}  // namespace fareflow::stages
