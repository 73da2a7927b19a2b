"""Railway tickets from CSV to stored residences, rings, chains and city OD, beside DuckDB and Polars."""

import argparse
import sys
from pathlib import Path

import duckdb

from benchmarks.frame import Bench, Measurement, positive, print_measurements, print_table

TICKETS_A_PERSON = 8  # in a simulated year
LEAST_EQUAL_HOMES = 0.8  # the peers' rule is cruder than fareflow's, but not by this much


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tickets", type=positive, default=20_000_000, help="about how many to simulate")


def run(bench: Bench, options: argparse.Namespace) -> None:
    data = bench.generate("rail", people=max(1, round(options.tickets / TICKETS_A_PERSON)))
    inputs = data / "tickets.csv", data / "rail_stations.csv"
    ours = bench.fareflow(data / "job.yaml", "--only", "residence,rings,chains,city_od")
    peers = bench.peer("DuckDB", "rail_duckdb", *inputs), bench.peer("Polars", "rail_polars", *inputs)

    tickets = number(f"SELECT sum(trips) FROM {quoted(peers[0].output / 'city_od.parquet')}")
    print_measurements(f"{tickets:,.0f} simulated tickets, {bench.ranks} cores", ours, *peers)
    compare_answers(bench, data, ours, peers)


def compare_answers(bench: Bench, data: Path, ours: Measurement, peers: tuple[Measurement, ...]) -> None:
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
