#!/usr/bin/env bash
# Runs a strong or weak scaling sweep in one allocation, a step for each number of ranks. tools/scaling sets up
# the program and its Python, and submits this:
#
#   tools/scaling --sbatch '--nodes=8 --ntasks-per-node=32' strong --people 50000000
#
# A sweep's times mean nothing if it is stopped, or if it shares its nodes.
#SBATCH --job-name=fareflow-sweep
#SBATCH --time=04:00:00
#SBATCH --no-requeue
#SBATCH --exclusive
set -euo pipefail

exec python -m sweeps "$@"
