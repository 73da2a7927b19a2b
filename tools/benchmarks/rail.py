"""Railway tickets to stored residences, rings, chains and city OD, beside DuckDB and Polars."""

import argparse
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb

from benchmarks.frame import Argument, Bench, Measurement, positive, print_table, read_into_cache
from benchmarks.table import rounded

TICKETS_A_PERSON = 8  # in a simulated year
SMALL = 10_000
LEAST_EQUAL_HOMES = 0.8  # the peers' rule is cruder than fareflow's, but not by this much
# How the tickets are written, the file's ending, and what the table calls it.
FORMS = {
    "csv": ("csv", "CSV"),
    "gzip": ("csv.gz", "one gzip file"),
    "parquet": ("parquet", "Parquet"),
    "skewed": ("csv", "shuffled CSV, 10% on one id"),
}


@dataclass(frozen=True)
class Tickets:
    path: Path

    @property
    def setting(self) -> tuple[str, str]:
        return "--set", f"inputs.tickets={self.path}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tickets", type=positive, default=20_000_000, help="about how many at most")
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))


def run(bench: Bench, options: argparse.Namespace) -> None:
    most = options.tickets
    sizes = {"csv": (SMALL, most // 10, most), "parquet": (most // 10, most)}
    for form in options.forms:
        for count in sizes.get(form, (most // 10,)):
            data = generate_year(bench, count)
            tickets = rewrite_tickets(bench, data, form)
            inputs = tickets.path, data / "rail_stations.csv"
            ours = bench.fareflow(*main_job(bench, data, tickets))
            peers = [bench.peer("DuckDB", "rail_duckdb", *inputs)]
            if form == "csv" and count < most:
                peers.append(bench.peer("Polars", "rail_polars", *inputs))
            compare_answers(bench, data, ours, peers)
            bench.compare(f"the main job from {FORMS[form][1]}", rounded(count, "tickets"), ours, *peers)
            if count == SMALL:
                alone = bench.alone(*main_job(bench, data, tickets))
                compare_answers(bench, data, alone, peers)
                bench.compare("the same without `mpirun`", rounded(count, "tickets"), alone, *peers)


def generate_year(bench: Bench, tickets: int) -> Path:
    return bench.generate("rail", people=max(1, round(tickets / TICKETS_A_PERSON)))


def main_job(bench: Bench, data: Path, tickets: Tickets | None = None) -> list[Argument]:
    """Its arguments. It has the two files that the peers read, and no more."""
    path = tickets.path if tickets else data / "tickets.csv"
    inputs = {"tickets": str(path), "rail_stations": str(data / "rail_stations.csv")}
    job = bench.scratch / f"{data.name}.yaml"
    job.write_text(json.dumps({"calendar": "CN", "inputs": inputs}))
    return [job, "--only", "residence,rings,chains,city_od"]


def rewrite_tickets(bench: Bench, data: Path, form: str, share_of_one_id: float = 0.1) -> Tickets:
    """DuckDB writes the other forms, with its defaults."""
    if form == "csv":
        return Tickets(data / "tickets.csv")
    path = bench.scratch / f"tickets.{FORMS[form][0]}"
    rows = f"FROM {homes_csv(data / 'tickets.csv')}"
    if form == "skewed":
        passenger = f"if(hash(passenger) % 1000 < {1000 * share_of_one_id}, 'unknown0', passenger)"
        rows = f"SELECT * REPLACE ({passenger} AS passenger) {rows} ORDER BY hash(passenger, departure)"
    duckdb.sql(f"SET enable_progress_bar = false; COPY ({rows}) TO {quoted(path)}")
    os.sync()
    read_into_cache(path)
    return Tickets(path)


def compare_answers(bench: Bench, data: Path, ours: Measurement, peers: list[Measurement]) -> None:
    truth = f"SELECT * FROM {homes_csv(data / 'residence_labels.csv')}"
    our_homes = f"SELECT * FROM {homes_csv(bench.export(ours, 'residence'))}"
    our_od = f"SELECT date, origin, destination, trips FROM {quoted(bench.export(ours, 'city_od'))}"
    rows = [[ours.name, f"{equal_homes(our_homes, truth):.2%}", "", ""]]
    agree = True
    for peer in peers:
        cities = quoted(peer.output / "cities.parquet")
        homes = f"""SELECT passenger, city FROM {quoted(peer.output / "residence.parquet")}
                    JOIN {cities} ON home = code"""
        od = f"""SELECT date, o.city, d.city, trips FROM {quoted(peer.output / "city_od.parquet")}
                 JOIN {cities} o ON origin = o.code JOIN {cities} d ON destination = d.code"""
        equal = equal_homes(homes, our_homes)
        unequal_od = sum(
            number(f"SELECT count(*) FROM ({a} EXCEPT ALL {b})") for a, b in ((od, our_od), (our_od, od))
        )
        rows.append([peer.name, f"{equal_homes(homes, truth):.2%}", f"{equal:.2%}", f"{unequal_od:.0f}"])
        agree &= equal >= LEAST_EQUAL_HOMES and unequal_od == 0
    print_table(["program", "homes right", "homes equal to fareflow's", "city OD rows that differ"], rows)
    if not agree:
        sys.exit("the answers disagree, so the times do not count")


def equal_homes(homes: str, reference: str) -> float:
    """The share of the reference's passengers that have the same city in `homes`."""
    return number(
        f"""SELECT avg((a.city IS NOT DISTINCT FROM b.city)::INT)
            FROM ({reference}) a LEFT JOIN ({homes}) b USING (passenger)"""
    )


def homes_csv(path: Path) -> str:
    return f"read_csv({quoted(path)}, types = {{passenger: VARCHAR}})"


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def number(query: str) -> float:
    return float(duckdb.sql(query).fetchall()[0][0])
