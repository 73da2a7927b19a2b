#!/usr/bin/env bash
# Runs one job, and queues itself again if the time limit comes first:
#
#   tools/env sbatch --nodes=8 --ntasks-per-node=32 slurm/run.sbatch JOB.yaml [OPTION OF fareflow run...]
#
# Slurm signals the ranks five minutes before the limit. They stop with status 75, and the next start goes on
# from the rows that were read and the stages that were finished.
#SBATCH --job-name=fareflow
#SBATCH --time=02:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

MOST_RESTARTS=3

# Were a rank to crash, the others would wait for it until the time limit.
srun --mpi=pmix --wait=60 fareflow run "$@"
status=$?
if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < MOST_RESTARTS)); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
