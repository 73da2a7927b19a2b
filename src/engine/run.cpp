#include "engine/run.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "engine/checkpoints.hpp"
#include "engine/fingerprint.hpp"
#include "engine/ingest.hpp"
#include "engine/machine.hpp"
#include "engine/passes.hpp"
#include "engine/record_days.hpp"
#include "engine/verify.hpp"
#include "store/folder.hpp"
#include "store/overflow.hpp"

namespace fareflow::engine {

namespace {

std::vector<std::string> sources_of(const Job& job, const std::string& job_file) {
  std::set<std::string> paths{job_file};
  for (const auto& entry : job.inputs) {
    for (const input::Layout& layout : entry.second) {
      for (const input::InputFile& file : layout.files) paths.insert(file.path);
    }
  }
  std::vector<std::string> sources;
  sources.reserve(paths.size());
  for (const std::string& path : paths) sources.push_back(std::filesystem::proximate(path, job.output));
  return sources;
}

}  // namespace

void run_job(comm::World& world, Stages stages, const RunOptions& options) {
  const double started = now();
  Timings timings;
  Progress progress(world.is_root());
  comm::World::stop_on_signals();
  refuse_lone_tasks(world);
  Plan plan(std::move(stages));
  Job job = plan.load(options.job, options.overrides);
  plan.select(options.only);
  if (job.memory_per_rank == 0) job.memory_per_rank = default_memory_per_rank(world);

  world.check();  // a bad job leaves no folder behind
  std::optional<store::Folder> folder;
  if (world.is_root()) folder.emplace(job.output);
  const store::Manifest earlier =
      store::manifest_from_json(world.broadcast(folder ? store::to_json(folder->intact()) : ""), job.output);
  store::overflow_past(job.memory_per_rank, job.scratch);

  const Fingerprints fingerprints(job);
  plan.take_fingerprints(fingerprints);
  insist_on_one_plan(world, plan);
  RunState run{world, job, fingerprints, progress, timings};
  store::Manifest reused;
  plan.reuse(earlier, [&](const store::StageEntry& stage) {
    reused.stages.push_back(stage);
    const bool intact = is_intact(run, reused);
    if (!intact) reused.stages.pop_back();
    return intact;
  });
  for (const std::string& line : describe_plan(plan, earlier)) progress.say(line);
  timings.charge("plan", "compute");

  const bool has_work = std::ranges::any_of(plan.steps, &Step::writes);
  SavedReading reading(run, has_work ? earlier : store::Manifest{});
  Checkpoints checkpoints(run, folder ? &*folder : nullptr, reading, std::move(reused.stages));
  if (has_work) ingest(run, reading, checkpoints);
  job.service_day_start = service_day_start_for(job, run.inputs);
  store::Manifest manifest{job.yaml, run_steps(run, plan, checkpoints)};

  checkpoints.sync_files();
  const std::string csv = timings.gather_csv(world);
  if (folder) {
    if (has_work) replace_file(job.output + "/timings.csv", csv);
    manifest.sources = sources_of(job, options.job);
    folder->commit(std::move(manifest));
    options.after_commit(job.output);
  }
  world.check();
  progress.say(fmt::format("results in {}, after {:.1f} s on {} rank{}", job.output, now() - started,
                           world.size(), world.size() == 1 ? "" : "s"));
}

}  // namespace fareflow::engine
