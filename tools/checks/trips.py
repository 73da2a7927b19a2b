"""Pairing and repair, on the folders simulated-metro, shenzhen-taps and shanghai-taps."""

from collections.abc import Iterator
from pathlib import Path

import duckdb

from checks.frame import Figure, Run, exactly

PAIRED = "mode = 'metro' AND entry_time IS NOT NULL AND exit_time IS NOT NULL AND inferred NOT LIKE '%time%'"


def read(path: Path) -> duckdb.DuckDBPyRelation:
    return duckdb.read_csv(str(path), all_varchar=True)


def score_fills(trips_csv: Path, truth_csv: Path) -> dict[str, float]:
    """A trip is matched by its card and the time of its undamaged tap. A fill counts only if it is marked."""
    read(trips_csv).create_view("trips")
    read(truth_csv).create_view("truth")
    lost, blank = duckdb.sql(
        """WITH damaged AS (
             SELECT damage, t.entry_station = f.entry_station AND inferred LIKE '%entry_station%' AS is_right
             FROM (FROM truth WHERE damage LIKE '%_entry') t LEFT JOIN trips f USING (card, exit_time)
             UNION ALL
             SELECT damage, t.exit_station = f.exit_station AND inferred LIKE '%exit_station%'
             FROM (FROM truth WHERE damage LIKE '%_exit') t LEFT JOIN trips f USING (card, entry_time))
           SELECT avg((is_right IS TRUE)::INT) FILTER (damage LIKE 'lost%'),
                  avg((is_right IS TRUE)::INT) FILTER (damage LIKE 'blank%') FROM damaged"""
    ).fetchall()[0]
    (sound,) = duckdb.sql(
        """SELECT avg((f.card IS NOT NULL)::INT) FROM (FROM truth WHERE damage IS NULL) t
           LEFT JOIN (FROM trips WHERE inferred IS NULL) f
           USING (card, entry_time, entry_station, exit_time, exit_station)"""
    ).fetchall()[0]
    return {
        "lost taps filled rightly": lost,
        "blank stations filled rightly": blank,
        "sound trips unchanged": sound,
    }


def count(run: Run, condition: str) -> int:
    trips = read(run.export("trips")).project("* REPLACE (coalesce(inferred, '') AS inferred)")
    return len(trips.filter(condition))


def simulated(data: Path, scratch: Path) -> Iterator[Figure]:
    job = {"calendar": "CN", "inputs": {"taps": data / "taps.csv.gz"}}
    for method, least in ("model", (0.85, 0.87, 0.999)), ("naive_bayes", (0.5, 0.5, 0.999)):
        run = Run(scratch, job, f"trips.fill={method}", only="trips")
        scores = score_fills(run.export("trips"), data / "true_trips.csv.gz")
        for (measure, share), bound in zip(scores.items(), least, strict=True):
            yield Figure(f"simulated, {method}: {measure}", share, bound)
        own = run.table("repair_scores").filter(method=method)
        for damage, accuracy in own.select("damage", "accuracy").rows():
            yield Figure(f"simulated, {method}: its own score for {damage}", accuracy)


def added_week(data: Path, scratch: Path) -> Iterator[Figure]:
    """The last week's fills, when it is added to the three before and when all four are run together."""
    start = "'2013-04-08 03'"
    taps, truth = read(data / "taps.csv.gz"), scratch / "last-truth.csv"
    read(data / "true_trips.csv.gz").filter(f"entry_time >= {start}").write_csv(str(truth))
    for name, condition in ("first", f"time < {start}"), ("last", f"time >= {start}"), ("all", "true"):
        taps.filter(condition).write_csv(str(scratch / f"{name}.csv"))

    def run(name: str, *settings: str) -> Run:
        return Run(
            scratch, {"calendar": "CN", "inputs": {"taps": scratch / f"{name}.csv"}}, *settings, only="trips"
        )

    update = "update=true", f"previous={run('first').results}"
    for how, done in (
        ("in a full run", run("all")),
        ("added", run("last", *update)),
        ("added, with its own history", run("last", *update, "trips.history=inputs")),
    ):
        for measure, share in score_fills(done.export("trips"), truth).items():
            yield Figure(f"last week {how}: {measure}", share, 0.75)


def shenzhen(data: Path, scratch: Path) -> Iterator[Figure]:
    run = Run(scratch, data / "job.yaml", only="trips")
    yield exactly("Shenzhen: pairs", count(run, PAIRED), 486)
    whole = count(run, f"{PAIRED} AND entry_station || exit_station IS NOT NULL")
    yield exactly("Shenzhen: pairs with both stations", whole, 485)
    yield exactly("Shenzhen: bus trips", count(run, "mode = 'bus'"), 18_118)
    reasons = dict(run.table("accounting_reasons").select("reason", "rows").rows())
    yield exactly("Shenzhen: blanks told by devices", reasons["blank station told by its device"], 1482)
    yield Figure("Shenzhen: lone taps that got another end", count(run, "inferred LIKE '%time%'"), most=200)


def shanghai(data: Path, scratch: Path) -> Iterator[Figure]:
    for hours, pairs in (3, 1303), (4, 1712), (24, 3792):
        run = Run(scratch, data / "job.yaml", f"trips.max_trip_hours={hours}", only="trips")
        yield exactly(f"Shanghai: pairs within {hours} hours", count(run, PAIRED), pairs)


def figures(data: Path, scratch: Path) -> Iterator[Figure]:
    yield from simulated(data / "simulated-metro", scratch)
    yield from added_week(data / "simulated-metro", scratch)
    yield from shenzhen(data / "shenzhen-taps", scratch)
    yield from shanghai(data / "shanghai-taps", scratch)
