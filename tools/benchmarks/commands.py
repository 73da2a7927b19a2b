"""Each command on simulated railway, metro and bus data of three sizes, and where a whole run's time goes."""

import argparse
import csv
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks.frame import Argument, Bench, Measurement, positive, print_table, watch
from benchmarks.table import rounded

# The rows that a simulated person makes, what they are, and a table that lists the people.
KINDS = {
    "rail": (8, "tickets", "chains"),
    "metro": (64, "taps", "trips"),
    "bus": (13.4, "boardings", "trips"),
}
SMALL_ROWS = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rows", type=positive, default=2_000_000, help="the usual size; ten times it runs too"
    )
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))


def run(bench: Bench, options: argparse.Namespace) -> None:
    for kind in options.kinds:
        rows_a_person, unit, table = KINDS[kind]
        runs: list[Measurement] = []
        for rows in (SMALL_ROWS, options.rows, 10 * options.rows):
            people = round(rows / rows_a_person)
            job = bench.generate(kind, people) / "job.yaml"
            whole = bench.fareflow(job, name=f"{kind}-{rows}")
            beside = ("10 runs of a tenth", 10 * runs[-1].seconds) if len(runs) == 2 else ()
            work = "`run`: every stage and the report"
            bench.record(work, rounded(rows, unit), whole.seconds, whole.peak_bytes, *beside)
            runs.append(whole)
        print_stages(kind, runs)

        others: dict[str, list[Argument]] = {
            "check": ["fareflow", "check", job],
            "explain": ["fareflow", "explain", whole.output, first_id(whole.output, table)],
            "report": ["fareflow", "report", whole.output],
            "compare": ["fareflow", "compare", runs[1].output, whole.output],
        }
        for name, command in others.items():
            bench.record(f"`{name}`", rounded(rows, unit), *watch(command))
        generate = bench.mpirun("generate", kind, bench.scratch / kind, "--people", people // 10)
        bench.record("`generate`", rounded(options.rows, unit), *watch(generate))


def first_id(results: Path, table: str) -> str:
    with subprocess.Popen(
        ["fareflow", "export", results, table], stdout=subprocess.PIPE, text=True
    ) as export:
        assert export.stdout
        person = next(iter(next(csv.DictReader(export.stdout)).values()))
        export.kill()
    return str(person)


def print_stages(kind: str, runs: list[Measurement]) -> None:
    by_run: list[Counter[str]] = []
    for measured in runs:
        by_run.append(Counter())
        with (measured.output / "timings.csv").open() as file:
            for row in csv.DictReader(file):
                by_run[-1][row["stage"]] += round(1000 * float(row["seconds"])) * (row["rank"] == "0")
    stages = [stage for stage, _ in by_run[-1].most_common()]
    print_table(
        [f"{kind}: milliseconds on the first rank", "small", "usual", "ten times"],
        [[stage, *(str(times[stage]) for times in by_run)] for stage in stages],
    )
