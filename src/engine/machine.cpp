#include "engine/machine.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include <unistd.h>

#include "core/error.hpp"

namespace fareflow::engine {
namespace {

std::int64_t variable(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoll(text, nullptr, 10) : 0;
}

}  // namespace

std::int64_t default_memory_per_rank(comm::World& world) {
  std::int64_t machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  // A container's limit; the file holds "max" if there is none.
  if (std::int64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit)
    machine = std::min(machine, limit);
  for (const std::int64_t mib :
       {variable("SLURM_MEM_PER_NODE"), variable("SLURM_MEM_PER_CPU") * variable("SLURM_CPUS_ON_NODE")}) {
    if (mib > 0) machine = std::min(machine, mib << 20);
  }
  return std::ranges::min(world.all_gather(machine / world.neighbours() / 4 * 3));
}

void refuse_lone_tasks(const comm::World& world) {
  const std::int64_t tasks = variable("SLURM_STEP_NUM_TASKS");
  if (world.size() == 1 && tasks > 1 && variable("OMPI_COMM_WORLD_SIZE") == 0) {
    throw InputError("srun started " + std::to_string(tasks) +
                     " tasks that do not know of each other: launch with `srun --mpi=pmix`");
  }
}

void insist_on_one_plan(comm::World& world, const Plan& plan) {
  std::uint64_t sum = 0;
  for (const Step& step : plan.steps) sum += step.fingerprint;
  const auto fingerprints = world.all_gather(sum);
  if (std::ranges::count(fingerprints, fingerprints[0]) != world.size()) {
    throw InputError(
        "the ranks see different programs, jobs or input files: put them on a shared file system, and let no "
        "one write to them");
  }
}

}  // namespace fareflow::engine
