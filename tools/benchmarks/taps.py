"""Metro taps from CSV to stored, repaired trips and OD, beside DuckDB, which only pairs and counts them."""

import argparse
import sys

from checks.trips import score_fills

from benchmarks.frame import Bench, positive, print_table
from benchmarks.rail import number, quoted
from benchmarks.table import rounded

TAPS_A_PERSON = 64  # in the simulated four weeks
LEAST_PAIRS_KEPT = 0.98  # DuckDB times a trip from a repeated entry, and fareflow from the first


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--taps", type=positive, default=20_000_000, help="about how many to simulate")


def run(bench: Bench, options: argparse.Namespace) -> None:
    data = bench.generate("metro", people=max(1, round(options.taps / TAPS_A_PERSON)))
    ours = bench.fareflow(data / "job.yaml", "--only", "trips,od")
    peer = bench.peer("DuckDB", "taps_duckdb", data / "taps.csv")
    taps = number(f"SELECT read FROM {quoted(bench.export(ours, 'accounting'))} WHERE input = 'taps'")
    bench.compare("repaired trips and OD; the peer only pairs", rounded(taps, "taps"), ours, peer)

    trips = bench.export(ours, "trips")
    kept = number(
        f"""SELECT avg((ours.card IS NOT NULL)::INT) FROM {quoted(peer.output / "trips.parquet")} theirs
            LEFT JOIN read_csv({quoted(trips)}, types = {{card: VARCHAR}}) ours
            USING (card, entry_time, exit_time)"""
    )
    scores = {"DuckDB's pairs that fareflow has too": kept} | score_fills(trips, data / "true_trips.csv")
    print_table(["measure", "share"], [[measure, f"{share:.2%}"] for measure, share in scores.items()])
    if kept < LEAST_PAIRS_KEPT:
        sys.exit("the answers disagree, so the times do not count")
