#include "stages/bus/commute_file.hpp"

namespace fareflow::stages {

void CommuteFile::add(const engine::Bucket& bucket, std::vector<Entry> entries) {
  if (entries.empty()) return;
  if (!file_) file_.emplace(File::scratch(bucket.context().job().scratch));
  for (Entry& entry : entries) entry.card += bucket.people().before();
  extents_.try_emplace(bucket.number(), bytes_).first->second.entries += entries.size();
  const std::string_view bytes(reinterpret_cast<const char*>(entries.data()),
                               std::span(entries).size_bytes());
  file_->write_at(bytes_, bytes);
  bytes_ += std::ssize(bytes);
}

std::vector<CommuteFile::Entry> CommuteFile::of(const engine::Bucket& bucket) const {
  const auto extent = extents_.find(bucket.number());
  if (extent == extents_.end()) return {};
  std::vector<Entry> entries(extent->second.entries);
  file_->read_at(extent->second.offset,
                 {reinterpret_cast<char*>(entries.data()), std::span(entries).size_bytes()});
  // The cards of earlier slices wrap round to large numbers.
  for (Entry& entry : entries) entry.card -= bucket.people().before();
  std::erase_if(entries, [&](const Entry& entry) { return entry.card >= bucket.people().size(); });
  return entries;
}

}  // namespace fareflow::stages
