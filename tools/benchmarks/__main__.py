"""The command line of tools/benchmark."""

import argparse
import importlib
import os
import pkgutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import table
from benchmarks.frame import HOME, ROOT, Bench, positive


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    helpers = "__main__", "contest", "frame", "table"
    names = [module.name for module in modules if not module.ispkg and module.name not in helpers]
    parser = argparse.ArgumentParser(prog="tools/benchmark", description="Times fareflow beside its peers.")
    parser.add_argument("name", choices=["all", *names])
    name = parser.parse_args(sys.argv[1:2]).name
    if name == "all":
        # Each in a process of its own, since some keep to one core.
        for each in names:
            subprocess.run([sys.executable, "-m", "benchmarks", each, *sys.argv[2:]], check=True)
    else:
        run_one(name)


def run_one(name: str) -> None:
    benchmark = importlib.import_module(f"benchmarks.{name}")
    parser = argparse.ArgumentParser(
        prog=f"tools/benchmark {name}",
        description=benchmark.__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--ranks", type=positive, default=2, help="MPI ranks, and the cores that all run on")
    parser.add_argument("--seed", type=int, default=1, help="of the simulated data")
    parser.add_argument(
        "--repeats", type=positive, default=1, help="runs of each program; the fastest counts"
    )
    parser.add_argument("--write", action="store_true", help="put the figures in docs/speed.md")
    benchmark.add_arguments(parser)
    options = parser.parse_args(sys.argv[2:])

    cores = sorted(os.sched_getaffinity(0))
    if options.ranks > len(cores):
        parser.error(f"--ranks {options.ranks} needs as many cores, and there are {len(cores)}")
    os.sched_setaffinity(0, cores[: options.ranks])
    HOME.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=HOME) as scratch:
        bench = Bench(options.ranks, options.seed, options.repeats, Path(scratch))
        benchmark.run(bench, options)
    print(table.HEADER + "".join(map(str, bench.lines)))
    if options.write and bench.lines:
        table.write(ROOT / "docs" / "speed.md", name, bench.lines)


main()
