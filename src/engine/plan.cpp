#include "engine/plan.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "engine/bookkeeping.hpp"
#include "engine/fingerprint.hpp"
#include "engine/report.hpp"

namespace fareflow::engine {
namespace {

/// Makes the settings' keys whole, and ties tables of people to the table of their ids.
void complete(Declaration& declaration) {
  for (Setting& setting : declaration.settings) {
    if (setting.key.find('.') == std::string::npos) setting.key = declaration.name + "." + setting.key;
  }
  for (store::TableSchema& table : declaration.tables) {
    if (std::ranges::count(table.columns, store::Type::person, &store::ColumnSchema::type) == 0) continue;
    table.secret = true;
    table.ids = ids_stage_of(declaration.visits.at(0));
    declaration.uses.push_back(from_stage(table.ids));
  }
}

}  // namespace

Plan::Plan(Stages stages) {
  for (auto& stage : with_bookkeeping(std::move(stages))) {
    Declaration declaration = stage->declare();
    complete(declaration);
    steps.push_back({steps.size(), std::move(stage), std::move(declaration)});
  }
}

const Step& Plan::step(const std::string& name) const {
  const auto found = std::ranges::find(steps, name, &Step::name);
  if (found != steps.end()) return *found;
  std::vector<std::string> names;
  names.reserve(steps.size());
  for (const Step& known : steps) names.push_back(known.name());
  throw InputError(fmt::format("there is no stage '{}'; the nearest is '{}'", name, nearest(name, names)));
}

Job Plan::load(const std::string& path, const std::vector<std::string>& overrides) {
  std::vector<const Setting*> settings;
  for (const Step& each : steps) {
    for (const Setting& setting : each.declaration.settings) settings.push_back(&setting);
  }
  Job job = load_job(path, overrides, settings);
  for (Step& each : steps) resolve(each, job);
  return job;
}

void Plan::resolve(Step& resolved, const Job& job) {
  resolved.sees.assign(steps.size(), false);
  resolved.sees[resolved.number] = true;
  // Returns what is lacking; nothing if any one of the sources is there.
  const auto meet = [&](const Need& need) {
    std::vector<std::string> lacking;
    bool met = false;
    for (const Source& source : need.any_of) {
      std::string lack;
      if (source.kind == Source::input && !job.inputs.contains(input::input_schema(source.name).name))
        lack = source.name;
      if (source.kind == Source::setting && !job.keys.contains(source.name))
        lack = "the setting " + source.name;
      if (source.kind == Source::stage) {
        const Step& earlier = step(source.name);
        if (earlier.number >= resolved.number)
          throw std::logic_error(resolved.name() + " is listed before " + source.name);
        lack = earlier.lacks;
        if (lack.empty()) {
          resolved.after.push_back(earlier.number);
          for (std::size_t n = 0; n < earlier.sees.size(); ++n)
            resolved.sees[n] = resolved.sees[n] || earlier.sees[n];
        }
      }
      met |= lack.empty();
      if (std::ranges::count(lacking, lack) == 0) lacking.push_back(lack);
    }
    return met ? "" : fmt::to_string(fmt::join(lacking, " or "));
  };

  for (const Need& need : resolved.declaration.needs) {
    const std::string lack = meet(need);
    if (resolved.lacks.find(lack) == std::string::npos)
      resolved.lacks += (resolved.lacks.empty() ? "" : "; and ") + lack;
  }
  for (const Need& need : resolved.declaration.uses) meet(need);
  const bool needs_all_days = !resolved.declaration.visits.empty() && !resolved.declaration.updates &&
                              !is_bookkeeping(resolved.name());
  if (job.update && needs_all_days && resolved.lacks.empty()) resolved.lacks = "the earlier days' records";
}

void Plan::select(const std::vector<std::string>& only) {
  for (Step& each : steps) each.writes = each.lacks.empty() && (only.empty() || is_bookkeeping(each.name()));
  for (const std::string& name : only) {
    const Step& chosen = step(name);
    if (!chosen.lacks.empty())
      throw InputError(fmt::format("stage {} cannot run: the job lacks {}", name, chosen.lacks));
    for (Step& each : steps) each.writes = each.writes || chosen.sees[each.number];
  }
  for (Step& each : steps) {
    if (serves_report(each.name()) && each.lacks.empty())
      each.writes = std::ranges::all_of(each.after, [&](std::size_t n) { return steps[n].writes; });
  }
}

void Plan::take_fingerprints(const Fingerprints& fingerprints) {
  for (Step& each : steps) {
    if (each.lacks.empty()) each.fingerprint = fingerprints.of(each, steps);
  }
}

void Plan::reuse(const store::Manifest& earlier,
                 const std::function<bool(const store::StageEntry&)>& intact) {
  std::uint64_t all_kept = 0;
  for (Step& each : steps) {
    if (!each.lacks.empty()) continue;
    // The accounts sum up what all other stages ignored and repaired.
    if (each.name() == kAccounting) each.fingerprint = combine(each.fingerprint, all_kept);
    const auto entry = std::ranges::find(earlier.stages, each.fingerprint, &store::StageEntry::fingerprint);
    if (entry != earlier.stages.end() && (!intact || intact(*entry))) each.reused = &*entry;
    each.writes = each.writes && each.reused == nullptr;
    if (each.writes || each.reused != nullptr) all_kept += each.fingerprint;
  }
  for (Step& each : steps) {
    each.runs = std::ranges::any_of(
        steps, [&](const Step& later) { return later.writes && later.sees[each.number]; });
  }
}

}  // namespace fareflow::engine
