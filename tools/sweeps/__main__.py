"""Runs one job on more and more ranks. A strong sweep keeps the input; a weak one grows it with the ranks."""

import argparse
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from sweeps.figures import Point, markdown, read_point, tabulate, write_csv
from sweeps.plot import draw

IN_SLURM = "SLURM_NTASKS" in os.environ


def rank_counts(text: str) -> list[int]:
    counts = sorted({int(word) for word in text.split(",")})
    if counts[0] < 1:
        raise ValueError(text)
    return counts


def parse_options() -> argparse.Namespace:
    cores = int(os.environ["SLURM_NTASKS"]) if IN_SLURM else len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(
        prog="tools/scaling [--sbatch 'OPTION...']",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("sweep", choices=["strong", "weak"])
    doublings = sorted({2**power for power in range(cores.bit_length())} | {cores})
    parser.add_argument("--ranks", type=rank_counts, default=doublings, metavar="N,...", help="to run on")
    parser.add_argument("--job", type=Path, help="for a strong sweep, in place of simulated input")
    parser.add_argument("--kind", choices=["rail", "metro"], default="rail", help="of simulated input")
    parser.add_argument("--people", type=int, default=1_000_000, help="to simulate; if weak, for each rank")
    parser.add_argument("--only", metavar="STAGE,...", help="as for fareflow run")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as for fareflow run")
    parser.add_argument("--repeats", type=int, default=1, help="runs of each point; the fastest counts")
    parser.add_argument("--output", type=Path, default="scaling", help="a folder that all nodes see")
    options = parser.parse_args()
    if options.job and options.sweep == "weak":
        parser.error("a weak sweep simulates its input, so it takes no --job")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def launch(ranks: int, *arguments: object) -> None:
    """Under Slurm the ranks fill as few nodes as they can."""
    launcher = ["mpirun", "-n", str(ranks)]
    if IN_SLURM:
        nodes = math.ceil(ranks * int(os.environ["SLURM_JOB_NUM_NODES"]) / int(os.environ["SLURM_NTASKS"]))
        launcher = ["srun", "--mpi=pmix", "--wait=60", f"--nodes={nodes}", f"--ntasks={ranks}"]
    command = [*launcher, "fareflow", *map(str, arguments)]
    print(shlex.join(command), file=sys.stderr, flush=True)
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(f"{done.stderr}the sweep ends, as that gave status {done.returncode}")


def simulate(options: argparse.Namespace, people: int, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    launch(options.ranks[-1], "generate", options.kind, folder, "--people", people)
    os.sync()  # or the first run would pay for writing it out
    return folder / "job.yaml"


def measure(options: argparse.Namespace, job: Path, ranks: int, results: Path) -> tuple[Point, bytes]:
    """Also gives the tables' digests. The fastest run's timings are kept in the sweep's folder."""
    arguments = [word for setting in (*options.set, f"output={results}") for word in ("--set", setting)]
    runs = []
    for _ in range(options.repeats):
        launch(ranks, "run", job, *arguments, *(["--only", options.only] if options.only else []))
        runs.append((read_point(results / "timings.csv"), (results / "timings.csv").read_bytes()))
        tables = subprocess.check_output(["fareflow", "tables", results])
        shutil.rmtree(results)
    point, timings = min(runs, key=lambda run: run[0].seconds)
    (options.output / f"{options.sweep}-timings-{ranks}.csv").write_bytes(timings)
    return point, tables


def main() -> None:
    options = parse_options()
    weak = options.sweep == "weak"
    options.output.mkdir(parents=True, exist_ok=True)
    points, digests = [], set()
    with tempfile.TemporaryDirectory(prefix="work-", dir=options.output.resolve()) as work:
        job = options.job
        for ranks in options.ranks:
            if weak or job is None:
                job = simulate(options, options.people * (ranks if weak else 1), Path(work, "input"))
            point, tables = measure(options, job, ranks, Path(work, "results"))
            points.append(point)
            digests.add(tables)
    if not weak and len(digests) > 1:
        sys.exit("the tables differ between numbers of ranks, so the times do not count")

    simulated = f"{options.people:,} simulated {options.kind} travellers{' for each rank' if weak else ''}"
    title = f"{options.sweep.capitalize()} scaling: {options.job or simulated}"
    rows = tabulate(points, weak)
    table, plot = (options.output / f"{options.sweep}.{ending}" for ending in ("csv", "png"))
    write_csv(rows, table)
    draw(rows, title, plot)
    print(f"{title}\n\n{markdown(rows)}\nThe table is {table}, and the plot {plot}")


main()
