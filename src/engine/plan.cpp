#include "engine/plan.hpp"

#include <algorithm>
#include <ranges>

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
  const auto lacks_of = [&](const Source& source) {
    if (source.kind == Source::input)
      return job.inputs.contains(input::input_schema(source.name).name) ? Lacks() : Lacks(source.name);
    if (source.kind == Source::setting)
      return job.keys.contains(source.name) ? Lacks() : Lacks("the setting " + source.name);
    const Step& earlier = step(source.name);
    if (earlier.number >= resolved.number)
      throw std::logic_error(resolved.name() + " is listed before " + source.name);
    if (!earlier.lacks.empty()) return earlier.lacks;
    resolved.after.push_back(earlier.number);
    for (std::size_t n = 0; n < earlier.sees.size(); ++n)
      resolved.sees[n] = resolved.sees[n] || earlier.sees[n];
    return Lacks();
  };
  const auto meet = [&](const Need& need) {
    Lacks lacks = lacks_of(need.any_of.front());
    for (const Source& source : need.any_of | std::views::drop(1))
      lacks = Lacks::either(lacks, lacks_of(source));
    return lacks;
  };

  const Declaration& declaration = resolved.declaration;
  for (const Need& need : declaration.needs) resolved.lacks.add(meet(need));
  for (const Need& need : declaration.uses) meet(need);
  if (!resolved.lacks.empty()) return;
  if (job.update && !declaration.visits.empty() && !declaration.updates && !is_bookkeeping(resolved.name()))
    resolved.lacks = Lacks("the earlier days' records");
  if (job.keys.contains(declaration.replaced_by))
    resolved.lacks = Lacks("a use, since " + declaration.replaced_by + " is set");
}

void Plan::select(const std::vector<std::string>& only) {
  for (Step& each : steps) each.writes = each.lacks.empty() && (only.empty() || is_bookkeeping(each.name()));
  for (const std::string& name : only) {
    const Step& chosen = step(name);
    if (!chosen.lacks.empty())
      throw InputError(fmt::format("stage {} cannot run: the job lacks {}", name, chosen.lacks.spell()));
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

std::vector<std::string> describe_plan(const Plan& plan, const store::Manifest& earlier) {
  std::vector<std::pair<std::string, std::vector<std::string>>> lines;
  for (const Step& step : plan.steps) {
    if (is_bookkeeping(step.name()) || serves_report(step.name()) ||
        (step.declaration.tables.empty() && !step.writes))
      continue;
    std::string fate = step.writes ? "to run" : step.reused != nullptr ? "still valid" : "not asked for";
    if (!step.lacks.empty()) fate = "skipped for lack of " + step.lacks.spell();
    if (!step.writes && step.reused == nullptr && earlier.find(step.name()) != nullptr)
      fate += " (earlier results no longer fit, and go)";
    auto line = std::ranges::find(lines, fate, &decltype(lines)::value_type::first);
    if (line == lines.end()) line = lines.insert(line, {fate, {}});
    line->second.push_back(step.name());
  }
  std::vector<std::string> texts;
  texts.reserve(lines.size());
  for (const auto& [fate, stages] : lines)
    texts.push_back(fmt::format("{}: {}", fate, fmt::join(stages, ", ")));
  return texts;
}

}  // namespace fareflow::engine
