"""`fareflow export` in each format, beside DuckDB or openpyxl writing the table from DuckDB's storage."""

import argparse
import sys
from pathlib import Path

import duckdb
import h5py
import numpy as np
import openpyxl

from benchmarks.frame import Argument, Bench, Measurement, positive, watch
from benchmarks.rail import generate_year, number, quoted
from benchmarks.table import rounded

SHEET_TICKETS = 50_000  # openpyxl writes some 10,000 rows a second, so xlsx gets a smaller year
STAGES = "rings,city_od"
# A format, its table, and its peer.
CASES = [
    ("csv", "ring_legs", "DuckDB"),
    ("csv", "residence", "DuckDB"),
    ("parquet", "ring_legs", "DuckDB"),
    ("parquet", "residence", "DuckDB"),
    ("xlsx", "ring_legs", "openpyxl"),
    ("omx", "city_od", "DuckDB and h5py"),
    ("geojson", "city_od", "DuckDB"),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tickets", type=positive, default=10_000_000, help="about how many to simulate")
    formats = list(dict.fromkeys(kind for kind, *_ in CASES))
    parser.add_argument("--formats", nargs="+", choices=formats, default=formats, help="to time")


def export(bench: Bench, results: Path, table: str, kind: str) -> Measurement:
    folder = bench.scratch / "exported"
    # The folder is removed before each run, so the command makes it.
    command: list[Argument] = ["sh", "-c", 'mkdir "$0" && exec fareflow export "$@"', folder, results, table]
    return bench.measure(f"fareflow, {table}.{kind}", [*command, "-o", folder / f"ours.{kind}"], folder)


def store_in_duckdb(bench: Bench, results: Path, name: str, table: str) -> int:
    """Makes the peers' table `name`, and gives its rows."""
    parquet = bench.scratch / "stored.parquet"
    watch(["fareflow", "export", results, table, "-o", parquet])
    with duckdb.connect(bench.scratch / "peer.duckdb") as database:
        database.execute(f"CREATE OR REPLACE TABLE {name} AS FROM {quoted(parquet)}")
    return int(number(f"SELECT count(*) FROM {quoted(parquet)}"))


def agree(kind: str, ours: Path, theirs: Path) -> bool:
    if kind == "xlsx":
        # openpyxl leaves out a row's last cells if they are empty.
        sheets = [openpyxl.load_workbook(path, read_only=True).active for path in (ours, theirs)]
        first, second = ([[cell for cell in row if cell is not None] for row in s.values] for s in sheets)
        return first == second
    if kind == "omx":
        with h5py.File(ours) as first_file, h5py.File(theirs) as second_file:
            return bool(np.array_equal(first_file["data/trips"], second_file["data/trips"]))
    if kind == "geojson":
        # A feature to a line, in both.
        line = "read_csv({}, columns = {line: VARCHAR}, header = false, delim = '\x01', quote = '')"
        rows = f"""SELECT rtrim(line, ',')::JSON AS f FROM {line} WHERE line LIKE '%"Feature",%'"""
        source = (
            f"(SELECT f->>'properties', (f->'geometry'->'coordinates')::DECIMAL(10, 7)[][] FROM ({rows}))"
        )
    else:
        source = "{}"
    sums = [
        duckdb.sql(f"SELECT count(*), sum(hash(t)) FROM {source.replace('{}', quoted(path))} t").fetchall()
        for path in (ours, theirs)
    ]
    return sums[0] == sums[1]


def run(bench: Bench, options: argparse.Namespace) -> None:
    years: list[Path] = []
    for tickets in (options.tickets, SHEET_TICKETS):
        job = generate_year(bench, tickets) / "job.yaml"
        years.append(bench.scratch / f"year-{len(years)}")
        watch(bench.mpirun("run", job, "--set", f"output={years[-1]}", "--only", STAGES))
    if "geojson" in options.formats:
        store_in_duckdb(bench, years[0], "positions", "city_positions")
    for kind, table, peer_name in CASES:
        if kind not in options.formats:
            continue
        results = years[kind == "xlsx"]
        rows = store_in_duckdb(bench, results, "exported", table)
        ours = export(bench, results, table, kind)
        peer = bench.peer(peer_name, "exports_peers", kind, bench.scratch / "peer.duckdb")
        if not agree(kind, ours.output / f"ours.{kind}", peer.output / f"peer.{kind}"):
            sys.exit(f"the two {kind} files of {table} differ, so the times do not count")
        bench.compare(f"`export` of `{table}` as {kind}", rounded(rows, "rows"), ours, peer)
