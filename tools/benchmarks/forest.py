"""The forest beside scikit-learn's on one core, and the rail job with a saved forest beside DuckDB's."""

import argparse
from pathlib import Path

import duckdb
import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from benchmarks.contest import Contest, Timed
from benchmarks.frame import Bench, positive
from benchmarks.rail import generate_year, main_job, quoted
from benchmarks.table import rounded

LABELLED_PEOPLE = 100_000
Floats = NDArray[np.float32]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--part", choices=["both", "forest", "job"], default="both")
    parser.add_argument("--rows", type=positive, default=365_000, help="the most to train on")
    parser.add_argument("--tickets", type=positive, default=20_000_000, help="about how many for the job")


def run(bench: Bench, options: argparse.Namespace) -> None:
    labelled = bench.generate("rail", people=LABELLED_PEOPLE + options.rows // 10)
    if options.part != "forest":
        compare_jobs(bench, labelled, options.tickets)
    if options.part != "job":  # last, as it keeps to one core
        compare_forests(Contest(bench), candidate_rows(labelled), options.rows)


def candidate_rows(data: Path) -> Floats:
    """For each passenger and city: whether it is the home, and then the paper's evidence."""
    table = duckdb.sql(f"""
        WITH city AS (SELECT station, city FROM {quoted(data / "rail_stations.csv")}),
        ticket AS (
          SELECT passenger, departure, f.city AS a, t.city AS b, ticket_type = 'student' AS student,
                 lag(departure) OVER w IS NULL AS first, lead(f.city) OVER w AS next,
                 epoch(lead(departure) OVER w - arrival) / 86400 AS pause
          FROM {quoted(data / "tickets.csv")}
               JOIN city f ON from_station = f.station JOIN city t ON to_station = t.station
          WINDOW w AS (PARTITION BY passenger ORDER BY departure)),
        visit AS (
          SELECT passenger, a AS city, 1 AS leaves, 0 AS stay, 0 AS loose, student,
                 if(first, dayofyear(departure), 0) AS before, 0 AS after FROM ticket
          UNION ALL SELECT passenger, b, 0, if(next = b, pause, 0), if(next != b, pause, 0), student,
                 0, if(next IS NULL, 366 - dayofyear(departure), 0) FROM ticket),
        candidate AS (
          SELECT passenger, city, count(*) AS visits, sum(leaves) AS leaves, sum(stay) AS stay,
                 max(stay) AS longest, sum(loose) AS loose,
                 sum(before) AS before, sum(after) AS after, sum(student::INT) AS student
          FROM visit GROUP BY ALL)
        SELECT c.city = home.city, visits, leaves, stay, longest, loose, before, after, student,
               c.city IS NOT DISTINCT FROM native_city, coalesce(birth_year - 1900, 0),
               count(*) OVER p, sum(visits) OVER p, visits / max(visits) OVER p,
               stay - max(stay) OVER p, max(before) OVER p, max(after) OVER p
        FROM candidate c JOIN {quoted(data / "residence_labels.csv")} home USING (passenger)
             LEFT JOIN {quoted(data / "passengers.csv")} USING (passenger)
        WINDOW p AS (PARTITION BY passenger) ORDER BY passenger, c.city""")
    return np.column_stack(list(table.fetchnumpy().values())).astype(np.float32)


def compare_forests(contest: Contest, rows: Floats, most: int) -> None:
    training, scoring = rows[:most], rows[most:]
    our_training, our_scoring = contest.ours("forest", training, scoring, steps=2)
    seen, unseen = np.ascontiguousarray(training[:, 1:]), np.ascontiguousarray(scoring[:, 1:])
    # Not Intel's extension, whose forest of version 2025.11 fails on scikit-learn 1.9.
    peer = RandomForestClassifier(100, criterion="entropy", min_samples_leaf=5, random_state=0)
    trained = contest.theirs(peer.fit, seen, training[:, 0])
    scored = contest.theirs(lambda: peer.predict_proba(unseen)[:, 1])

    def right(votes: Floats) -> float:
        return float(np.mean((votes > 0.5) == scoring[:, 0]))

    least = right(our_scoring.answer) + 0.005
    for work, count, ours, theirs in (
        ("training", len(training), our_training, Timed(trained.seconds, scored.answer)),
        ("scoring", len(scoring), our_scoring, scored),
    ):
        contest.judge(
            f"{work} 100 trees",
            rounded(count, "rows"),
            ours,
            {"scikit-learn": theirs},
            lambda votes: right(votes) <= least,
        )


def compare_jobs(bench: Bench, labelled: Path, tickets: int) -> None:
    labels = f"inputs.residence_labels={labelled / 'residence_labels.csv'}"
    model = bench.fareflow(*main_job(bench, labelled), "--set", labels, name="training").output
    data = generate_year(bench, tickets)
    ours = bench.fareflow(*main_job(bench, data), "--set", f"residence.model={model}")
    peer = bench.peer("DuckDB", "rail_duckdb", data / "tickets.csv", data / "rail_stations.csv")
    bench.compare(
        "the main job with a saved forest; the peer has none", rounded(tickets, "tickets"), ours, peer
    )
