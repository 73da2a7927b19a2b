"""A week of bus boardings from CSV to custom routes, beside DuckDB, which only chains the alightings."""

import argparse

import duckdb
from checks.bus import score_alightings, score_commuters, score_routes

from benchmarks.frame import Bench, positive, print_table
from benchmarks.rail import number, quoted
from benchmarks.table import rounded

BOARDINGS_A_PERSON = 13.4  # in the simulated week
BUDGET = ("--set", "memory_per_rank=2GiB")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--boardings", type=positive, default=20_000_000, help="about how many to simulate")
    parser.add_argument("--part", choices=["all", "speed", "accuracy"], default="all")


def run(bench: Bench, options: argparse.Namespace) -> None:
    people = max(10, round(options.boardings / BOARDINGS_A_PERSON))
    data, small = bench.generate("bus", people), bench.generate("bus", people // 10)
    tenth = bench.fareflow(small / "job.yaml", "--only", "bus_routes", *BUDGET, name="a tenth of the cards")
    if options.part != "accuracy":
        ours = bench.fareflow(data / "job.yaml", "--only", "bus_routes", *BUDGET)
        traced = bench.fareflow(data / "job.yaml", "--only", "trips", *BUDGET, name="alightings")
        peer = bench.peer("DuckDB", "bus_duckdb", data)
        taps = number(f"SELECT read FROM {quoted(bench.export(ours, 'accounting'))} WHERE input = 'taps'")
        size = rounded(taps, "boardings")
        bench.compare("trips with their alightings", size, traced, peer)
        work = "the same, and on to custom routes"
        bench.compare(f"{work}; the peer stops at alightings", size, ours, peer)
        bench.record(work, rounded(taps / 10, "boardings"), tenth.seconds, tenth.peak_bytes)
    if options.part == "speed":
        return

    chained = bench.scratch / "chained.csv"
    peer = bench.peer("DuckDB on a tenth", "bus_duckdb", small)
    duckdb.read_parquet(str(peer.output / "trips.parquet")).write_csv(str(chained))
    truth = small / "true_alightings.csv", small / "bus_stops.csv"
    served, everyone = score_routes(bench.export(tenth, "bus_routes"), small / "true_commuters.csv")
    scores = {
        "alightings within 400 m": score_alightings(bench.export(tenth, "trips"), *truth),
        "the same by DuckDB's chains": score_alightings(chained, *truth),
        "commuter F1": score_commuters(bench.export(tenth, "commuters"), small / "true_commuters.csv"),
        "day commuters served": served / everyone,
    }
    print_table(["on a tenth", "share"], [[measure, f"{share:.1%}"] for measure, share in scores.items()])
