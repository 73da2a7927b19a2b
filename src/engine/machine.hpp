#pragma once

#include <cstdint>

#include "comm/world.hpp"
#include "engine/plan.hpp"

namespace fareflow::engine {

/// Collective. Three quarters of a rank's share of the Slurm allocation or the machine, wherever that is
/// least.
std::int64_t default_memory_per_rank(comm::World& world);

/// Throws if srun started several tasks that each think they are alone, as they do without `--mpi=pmix`.
void refuse_lone_tasks(const comm::World& world);

/// Collective. Throws unless all ranks see the same program, job and files.
void insist_on_one_plan(comm::World& world, const Plan& plan);

}  // namespace fareflow::engine
