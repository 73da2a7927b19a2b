#include "engine/passes.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/bookkeeping.hpp"
#include "engine/bucket_loader.hpp"
#include "engine/report.hpp"
#include "engine/stage_run.hpp"

namespace fareflow::engine {
namespace {

/// Begins each stage as soon as it can. A pass over a space then serves all stages that wait for it, so
/// stages are fused unless one needs another's result over all buckets.
class Scheduler {
 public:
  Scheduler(RunState& run, Plan& plan, Checkpoints& checkpoints)
      : run_(run), plan_(plan), checkpoints_(checkpoints), by_step_(plan.steps.size()) {
    for (Step& step : plan.steps) {
      if (step.runs) by_step_[step.number] = &stages_.emplace_back(run, step);
    }
  }

  std::vector<store::StageEntry> run_all() {
    for (begin_ready(); const auto space = next_space(); begin_ready()) {
      checkpoints_.between_passes(entries());
      std::vector<StageRun*> working;
      for (StageRun& stage : stages_) {
        if (stage.awaits().contains(*space)) working.push_back(&stage);
      }
      pass(*space, working, std::vector<bool>(kBuckets, true));
    }

    // The accounts come last in the plan. They are due again whenever another stage's results change.
    if (StageRun* accounting = by_step_.back()) {
      Accounts accounts{&run_.inputs};
      for (const store::StageEntry& entry : entries())
        std::ranges::copy(entry.counts, std::back_inserter(accounts.counts));
      accounting->context().provide(std::move(accounts));
      accounting->begin();
    }
    return entries();
  }

 private:
  std::vector<store::StageEntry> entries() const {
    std::vector<store::StageEntry> kept;
    for (const Step& step : plan_.steps) {
      if (step.writes && by_step_[step.number]->stored()) kept.push_back(by_step_[step.number]->entry());
      if (step.reused != nullptr) kept.push_back(*step.reused);
    }
    return kept;
  }

  /// Stages stand after those that they need, so one sweep finds all that can begin.
  void begin_ready() {
    for (StageRun& stage : stages_) {
      const auto available = [&](std::size_t earlier) { return by_step_[earlier]->available(); };
      if (stage.begun() || stage.step().name() == kAccounting ||
          !std::ranges::all_of(stage.step().after, available))
        continue;
      stage.begin();
      while (stage.shape() == Shape::fit && !stage.awaits().empty()) {
        const std::string space = *stage.awaits().begin();
        pass(space, {&stage}, sample_of(space, stage.step().stage->sample_size()));
      }
    }
  }

  /// A space that later stages wait for goes first: those may then join the passes that remain.
  std::optional<std::string> next_space() const {
    std::optional<std::string> space;
    for (const StageRun& stage : stages_) {
      if (stage.awaits().empty()) continue;
      if (!stage.available()) return *stage.awaits().begin();
      if (!space) space = *stage.awaits().begin();
    }
    return space;
  }

  std::vector<bool> sample_of(const std::string& space, const SampleSize& size) const {
    std::vector<bool> chosen(kBuckets, size.inputs.empty());
    const std::vector<std::int64_t> rows = run_.inputs.spaces.at(space).rows_of(size.inputs);
    // One default id with a million rows must not fill the sample: no bucket counts for more than a large
    // one.
    std::vector<std::int64_t> sorted = rows;
    std::ranges::sort(sorted);
    const std::int64_t most = std::max<std::int64_t>(sorted[kBuckets * 99 / 100], 1);
    std::int64_t taken = 0;
    for (int bucket = 0; bucket < kBuckets && taken < size.rows; ++bucket) {
      taken += std::min(rows[bucket], most);
      if (rows[bucket] > 0) chosen[bucket] = true;
    }
    return chosen;
  }

  /// The working stages, and those whose products for each bucket they need, in the plan's order.
  std::vector<StageRun*> with_providers(const std::string& space,
                                        const std::vector<StageRun*>& working) const {
    std::vector<bool> needed(by_step_.size());
    for (const StageRun* stage : working) needed[stage->step().number] = true;
    std::vector<StageRun*> visitors;
    for (std::size_t number = needed.size(); number-- > 0;) {
      if (!needed[number]) continue;
      visitors.insert(visitors.begin(), by_step_[number]);
      for (const std::size_t earlier : by_step_[number]->step().after) {
        if (by_step_[earlier]->provides_in(space)) needed[earlier] = true;
      }
    }
    return visitors;
  }

  void pass(const std::string& space, const std::vector<StageRun*>& working,
            const std::vector<bool>& chosen) {
    std::vector<std::string> names;
    for (const StageRun* stage : working) {
      const std::string& name = stage->step().name();
      if (!is_bookkeeping(name) && !serves_report(name))
        names.push_back(name == space ? name + " (summing)" : name);
    }
    run_.progress.start(fmt::to_string(fmt::join(names.empty() ? std::vector{space} : names, ", ")));

    const std::vector<StageRun*> visitors = with_providers(space, working);
    for (StageRun* stage : visitors) stage->open_pass(space, std::ranges::count(working, stage) > 0);
    const auto tallied = std::ranges::find_if(
        stages_, [&](StageRun& stage) { return stage.tally() && stage.step().name() == space; });
    BucketLoader loader(run_, space, tallied == stages_.end() ? nullptr : tallied->tally());
    const std::size_t loading = run_.timings.account("buckets of " + space, "compute");
    const std::size_t waiting = run_.timings.account("buckets of " + space, "wait");

    const std::function visit = [&](Bucket& bucket) {
      run_.timings.charge(loading);
      for (StageRun* stage : visitors) stage->visit(bucket);
    };

    const comm::Ownership ownership = run_.inputs.spaces.at(space).ownership;
    const int rank = run_.world.rank();
    const int turn_to_write = ownership.run * (rank % run_.world.neighbours()) / run_.world.neighbours();
    for (int wave = 0; wave < ownership.waves(); ++wave) {
      for (int number = ownership.first(wave, rank); number < ownership.end(wave, rank); ++number) {
        if (number == ownership.first(wave, rank) + turn_to_write) {
          for (StageRun* stage : visitors) stage->write_wave();
        }
        if (chosen[number]) loader.load(number, visit);
      }
      checkpoints_.between_waves();
      run_.timings.charge(waiting);
      for (StageRun* stage : visitors) stage->close_wave(wave + 1 == ownership.waves());
      run_.progress.advance((wave + 1.0) / ownership.waves());
    }
    for (StageRun* stage : visitors) stage->close_pass(space);
    if (!names.empty()) run_.progress.finish();
  }

  RunState& run_;
  Plan& plan_;
  Checkpoints& checkpoints_;
  std::deque<StageRun> stages_;
  std::vector<StageRun*> by_step_;  ///< null for a step that does not run
};

}  // namespace

std::vector<store::StageEntry> run_steps(RunState& run, Plan& plan, Checkpoints& checkpoints) {
  return Scheduler(run, plan, checkpoints).run_all();
}

}  // namespace fareflow::engine
