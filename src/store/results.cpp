#include "store/results.hpp"

#include <algorithm>
#include <system_error>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "store/folder.hpp"
#include "store/read_only_file.hpp"

namespace fareflow::store {
namespace {

Manifest committed_in(const std::string& folder) try {
  const std::string path = folder + "/" + kManifestName;
  return manifest_from_json(read_file(path), path);
} catch (const std::system_error& error) {
  throw InputError(fmt::format("{} holds no results of a finished run ({})", folder, error.what()));
}

}  // namespace

Results::Results(const std::string& folder) : Results(folder, committed_in(folder)) {}

Results::Results(std::string folder, Manifest manifest)
    : folder_(std::move(folder)), manifest_(std::move(manifest)), shown_(manifest_) {
  for (StageEntry& stage : shown_.stages)
    std::erase_if(stage.tables, [](const TableEntry& entry) { return entry.schema.name.starts_with('.'); });
}

bool Results::has(std::string_view table) const { return manifest_.find_table(table).first != nullptr; }

std::int64_t Results::file_bytes(std::string_view table) const {
  return has(table) ? manifest_.find_table(table).first->file_bytes : 0;
}

std::unique_ptr<TableReader> Results::open(std::string_view table) const {
  if (const auto [stage, entry] = manifest_.find_table(table); entry != nullptr) {
    auto ids = entry->schema.ids.empty() ? nullptr : open(entry->schema.ids);
    return std::make_unique<TableReader>(folder_ + "/" + stage->file, *entry, std::move(ids));
  }
  std::vector<std::string> known;
  for (const StageEntry& stage : shown_.stages) {
    for (const TableEntry& entry : stage.tables) known.push_back(entry.schema.name);
  }
  throw InputError(fmt::format("{} has no table '{}'; the nearest is '{}', and `fareflow tables` lists all",
                               folder_, table, nearest(table, known)));
}

std::vector<std::string> Results::names(Domain domain) const {
  for (const StageEntry& stage : manifest_.stages) {
    for (const TableEntry& entry : stage.tables) {
      const auto& columns = entry.schema.columns;
      const auto found = std::ranges::find(columns, domain, &ColumnSchema::domain);
      if (found != columns.end())
        return open(entry.schema.name)->schema().columns[found - columns.begin()].names;
    }
  }
  return {};
}

std::optional<std::string> Results::model(const std::string& stage) const {
  const StageEntry* entry = manifest_.find(stage);
  if (entry == nullptr || !entry->model_hash) return std::nullopt;
  const ReadOnlyFile file(folder_ + "/" + entry->file);
  return file.checking([&] {
    const hdf5::Handle dataset = file.dataset(".model");
    std::string bytes(hdf5::size_of(dataset), '\0');
    hdf5::read(dataset, hdf5::kByte, 0, std::ssize(bytes), bytes.data());
    if (hash_bytes(bytes) != *entry->model_hash) throw hdf5::Error("the model's checksum differs");
    return bytes;
  });
}

}  // namespace fareflow::store
