#include "engine/fingerprint.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "engine/bookkeeping.hpp"
#include "store/results.hpp"

namespace fareflow::engine {
namespace {

/// A file by its content, and earlier results by their stages' fingerprints.
std::uint64_t hash_path(const std::string& key, const std::string& path) {
  if (path.empty()) return 0;
  if (!std::filesystem::exists(path)) throw InputError(fmt::format("{}: there is no {}", key, path));
  if (!std::filesystem::is_directory(path)) return hash_bytes(read_file(path));
  const store::Results results(path);
  std::uint64_t hash = 0;
  for (const store::StageEntry& stage : results.manifest().stages) hash = combine(hash, stage.fingerprint);
  return hash;
}

std::uint64_t hash_layouts(const std::vector<input::Layout>& layouts) {
  std::string text;
  for (const input::Layout& layout : layouts) {
    text += fmt::format(
        "{}", std::tuple(layout.encoding, layout.delimiter, layout.header, index(layout.date_order),
                         index(layout.decimal), index(layout.coordinates), layout.timezone, layout.columns,
                         layout.when, layout.constants, layout.values, layout.matrix, layout.sheets,
                         layout.members));
    for (const input::InputFile& file : layout.files)
      text += fmt::format("{:?} {}", file.name, file_stamp(file.path));
  }
  return hash_bytes(text);
}

/// Inputs that share people or names change each other's numbers for them.
bool are_related(const input::InputSchema& first, const input::InputSchema& second) {
  if (&first == &second || (first.space == second.space && first.space != input::Space::everywhere))
    return true;
  return std::ranges::any_of(first.roles, [&](const input::Role& role) {
    return role.kind == input::Kind::name && std::ranges::any_of(second.roles, [&](const input::Role& other) {
             return other.kind == input::Kind::name && other.domain == role.domain &&
                    role.domain != Domain::label;
           });
  });
}

}  // namespace

Fingerprints::Fingerprints(const Job& job)
    : job_(job),
      build_(hash_bytes(read_file("/proc/self/exe"))),
      common_(hash_bytes(fmt::format("{}", std::tuple(job.calendars, job.period.first, job.period.last,
                                                      job.service_day_start, job.seed)),
                         build_)) {
  if (job.update)
    common_ = hash_bytes(fmt::format("{} {}", job.replace_days, index(job.held_records)),
                         combine(common_, hash_path("previous", job.previous)));
  for (const auto& [name, layouts] : job.inputs) {
    inputs_[name] = hash_layouts(layouts);
    if (name == "calendar" || name == "aliases" || name == "gtfs") common_ = combine(common_, inputs_[name]);
  }
}

std::uint64_t Fingerprints::of_reading() const {
  return hash_bytes(fmt::format("{} {}", inputs_, job_.read_bytes), job_.update ? common_ : build_);
}

std::uint64_t Fingerprints::of(const Step& step, const std::vector<Step>& steps) const {
  const Declaration& declaration = step.declaration;
  std::uint64_t hash = hash_bytes(declaration.name, common_);
  for (const Setting& setting : declaration.settings) {
    hash = setting.is_path ? combine(hash, hash_path(setting.key, setting.show()))
                           : hash_bytes(setting.show(), hash);
  }
  for (const std::size_t earlier : step.after) hash = combine(hash, steps[earlier].fingerprint);

  std::vector<Source> sources;
  for (const auto* needs : {&declaration.needs, &declaration.uses}) {
    for (const Need& need : *needs) sources.insert(sources.end(), need.any_of.begin(), need.any_of.end());
  }
  for (const auto& [name, its_hash] : inputs_) {
    const auto matters = [&](const Source& source) {
      return source.kind == Source::input &&
             are_related(input::input_schema(source.name), input::input_schema(name));
    };
    if (std::ranges::any_of(sources, matters)) hash = combine(hash, its_hash);
  }
  const auto is_previous = [](const Source& source) {
    return source.kind == Source::setting && source.name == "previous";
  };
  if (std::ranges::any_of(sources, is_previous)) hash = combine(hash, hash_path("previous", job_.previous));
  // A stricter limit must stop a run that a laxer one let through.
  return declaration.name == kAccounting ? combine(hash, from_number(job_.max_rejected)) : hash;
}

}  // namespace fareflow::engine
