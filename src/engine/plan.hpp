#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/lacks.hpp"
#include "engine/stage.hpp"
#include "store/manifest.hpp"

namespace fareflow::engine {

class Fingerprints;

/// A stage within one job.
struct Step {
  std::size_t number = 0;  ///< its place in the plan
  std::unique_ptr<Stage> stage;
  Declaration declaration;

  Lacks lacks;                        ///< what the job would have to give for it to run; empty if it can
  std::vector<std::size_t> after;     ///< the steps that it declared and that can run
  std::vector<bool> sees;             ///< by step: itself, those, and theirs in turn
  std::uint64_t fingerprint = 0;      ///< of all that its results depend on
  const store::StageEntry* reused{};  ///< its earlier results, if they are still valid
  bool writes = false;                ///< its results are to be made
  bool runs = false;                  ///< for that, or because a later step needs its products

  const std::string& name() const { return declaration.name; }
};

/// Which stages a job can run, and which of them it must.
class Plan {
 public:
  /// A stage comes after those that it needs. The engine adds its own, for ids, rejects and the accounts.
  explicit Plan(Stages stages);

  /// Reads the job file into the stages' settings, and finds which stages its inputs allow.
  Job load(const std::string& path, const std::vector<std::string>& overrides);
  /// Chooses `only` and what they need, or all if it is empty. Throws if one of them cannot run.
  void select(const std::vector<std::string>& only);
  void take_fingerprints(const Fingerprints& fingerprints);
  /// Leaves out what `earlier` holds, if it is still valid and `intact` says so of it. `earlier` must outlive
  /// the plan.
  void reuse(const store::Manifest& earlier,
             const std::function<bool(const store::StageEntry&)>& intact = {});

  std::vector<Step> steps;

 private:
  const Step& step(const std::string& name) const;
  void resolve(Step& step, const Job& job);
};

/// A line for each fate of the stages: to run, still valid, or skipped and why.
std::vector<std::string> describe_plan(const Plan& plan, const store::Manifest& earlier);

}  // namespace fareflow::engine
