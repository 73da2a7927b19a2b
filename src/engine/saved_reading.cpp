#include "engine/saved_reading.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/archive.hpp"
#include "core/hash.hpp"
#include "engine/fingerprint.hpp"
#include "engine/run_state.hpp"
#include "store/folder.hpp"
#include "store/results.hpp"
#include "store/stage_file.hpp"

namespace fareflow::engine {
namespace {

constexpr const char* kSegmentName = "reading";
constexpr std::size_t kCellBytes = 1 << 20;

}  // namespace

SavedReading::SavedReading(RunState& run, const store::Manifest& earlier)
    : run_(run), fingerprint_(run.fingerprints.of_reading()) {
  while (true) {
    const auto entry = std::ranges::find(earlier.stages, next_fingerprint(), &store::StageEntry::fingerprint);
    if (entry == earlier.stages.end() || !is_intact(run, {{}, {*entry}})) break;
    segments_.push_back(*entry);
  }
  if (segments_.empty()) return;
  state_ =
      from_bytes<State>(store::Results(run.job.output, {{}, {segments_.back()}}).model(kSegmentName).value());
}

std::uint64_t SavedReading::next_fingerprint() const { return combine(fingerprint_, segments_.size()); }

const ReadingProgress* SavedReading::find(const std::string& input) const {
  const auto found = state_.inputs.find(input);
  return found == state_.inputs.end() ? nullptr : &found->second;
}

std::vector<SavedReading::Kept> SavedReading::piles_of(const std::string& input) {
  std::vector<Kept> piles;
  for (const std::string& name : {space_of(input::input_schema(input)), std::string(kRejects)}) {
    Space& space = run_.inputs.spaces.at(name);
    const std::string table = fmt::format("{}.{}.{}", name, input, state_.inputs.at(input).attempt);
    saved_bytes_[table].resize(kBuckets);
    piles.push_back({table, space.pile_of(input).pile, space.ownership, &saved_bytes_[table]});
  }
  return piles;
}

void SavedReading::restore(const std::string& input) {
  const int rank = run_.world.rank();
  for (const auto& [table, pile, ownership, saved_bytes] : piles_of(input)) {
    for (const store::StageEntry& segment : segments_) {
      const store::Results results(run_.job.output, {{}, {segment}});
      if (!results.has(table)) continue;
      const auto reader = results.open(table);
      for (int wave = 0; wave < ownership.waves(); ++wave) {
        for (int bucket = ownership.first(wave, rank); bucket < ownership.end(wave, rank); ++bucket) {
          const std::string& bytes = reader->read_buckets(bucket, bucket + 1).texts.bytes;
          run_.piles.append(pile, bucket, bytes);
          (*saved_bytes)[bucket] += bytes.size();
        }
      }
    }
  }
}

void SavedReading::mark(const std::string& input, ReadingProgress progress,
                        input::Dictionary::ByDomain names) {
  state_.inputs[input] = std::move(progress);
  state_.names = std::move(names);
  marked_ = true;
}

void SavedReading::save() {
  if (!std::exchange(marked_, false)) return;
  std::vector<Kept> piles;
  for (const auto& entry : state_.inputs) std::ranges::move(piles_of(entry.first), std::back_inserter(piles));
  // A resumed run may not have come to an input yet. What was saved of it stays in the earlier segments.
  std::erase_if(piles, [](const Kept& kept) { return kept.pile < 0; });
  std::vector<store::TableSchema> schemas;
  schemas.reserve(piles.size());
  for (const Kept& kept : piles)
    schemas.push_back({.name = kept.table, .columns = {column::text("packed")}, .secret = true});

  store::StageEntry entry{kSegmentName, next_fingerprint()};
  entry.file = store::stage_file_name(entry.name, entry.fingerprint);
  store::StageFile file(run_.world, run_.job.output + "/" + entry.file, schemas, true);
  std::vector<store::Table> tables(schemas.begin(), schemas.end());
  const int rank = run_.world.rank();
  std::string bytes;
  for (std::size_t t = 0; t < piles.size(); ++t) {
    const comm::Ownership& ownership = piles[t].ownership;
    for (int wave = 0; wave < ownership.waves(); ++wave) {
      for (int bucket = ownership.first(wave, rank); bucket < ownership.end(wave, rank); ++bucket) {
        std::size_t& saved = (*piles[t].saved_bytes)[bucket];
        bytes.clear();
        run_.piles.load(piles[t].pile, bucket, bytes, saved);
        saved += bytes.size();
        for (std::size_t start = 0; start < bytes.size(); start += kCellBytes)
          tables[t].add(std::string_view(bytes).substr(start, kCellBytes));
        file.add(bucket, tables, {});
        tables[t].clear();
      }
      file.close_wave(t + 1 == piles.size() && wave + 1 == ownership.waves());
    }
  }
  run_.unsynced.push_back(file.close(to_bytes(state_), entry).value());
  segments_.push_back(std::move(entry));
}

}  // namespace fareflow::engine
