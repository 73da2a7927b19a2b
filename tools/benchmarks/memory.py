"""The main job under small budgets: on ten times the tickets, with every stage, and with one huge id."""

import argparse
import csv
import sys

from benchmarks.frame import Bench, Measurement, positive, print_table
from benchmarks.rail import generate_year, main_job, rewrite_tickets
from benchmarks.table import rounded

SMALL, TINY = "512MiB", "128MiB"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tickets", type=positive, default=20_000_000, help="about how many in the usual run"
    )


def run(bench: Bench, options: argparse.Namespace) -> None:
    rows = []

    def record(work: str, tickets: int, ours: Measurement, beside: str, seconds: float) -> None:
        bench.record(work, rounded(tickets, "tickets"), ours.seconds, ours.peak_bytes, beside, seconds)
        rows.append([f"{work}, {rounded(tickets, 'tickets')}", str(largest_rank_mib(ours))])

    data = generate_year(bench, options.tickets)
    usual = bench.fareflow(*main_job(bench, data), name="in memory")
    tenth = bench.fareflow(*main_job(bench, data), "--set", f"memory_per_rank={SMALL}", name="tenth")
    record(f"the main job in {SMALL}", options.tickets, tenth, "all in memory", usual.seconds)

    few = generate_year(bench, options.tickets // 5)
    huge_id = rewrite_tickets(bench, few, "skewed", share_of_one_id=0.75)
    for work, tickets, job in [
        ("every stage", options.tickets, [str(data / "job.yaml")]),
        ("every stage, 75% on one id,", options.tickets // 5, [str(few / "job.yaml"), *huge_id.setting]),
    ]:
        roomy = bench.fareflow(*job, name="roomy")
        tiny = bench.fareflow(*job, "--set", f"memory_per_rank={TINY}", name="tiny")
        if tiny.tables() != roomy.tables():
            sys.exit(f"{work} gives other tables in {TINY}")
        record(f"{work} in {TINY}", tickets, tiny, "all in memory", roomy.seconds)

    large_job = main_job(bench, generate_year(bench, 10 * options.tickets))
    large = bench.fareflow(*large_job, "--set", f"memory_per_rank={SMALL}", name="large")
    record(f"the main job in {SMALL}", 10 * options.tickets, large, "10 runs of a tenth", 10 * tenth.seconds)
    print_table(["run", "peak MiB of the largest rank"], rows)


def largest_rank_mib(measured: Measurement) -> int:
    with (measured.output / "timings.csv").open() as file:
        return max(int(row["peak_mib"]) for row in csv.DictReader(file))
