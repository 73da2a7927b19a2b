"""Stop groups, alightings, commuters and routes, on shenzhen-bus, simulated-bus and guadalajara-bikes."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import duckdb
import polars as pl

from checks.frame import Figure, Run

METRES = """CREATE OR REPLACE MACRO metres(lat, lon, other_lat, other_lon) AS
            111195 * sqrt((lat - other_lat) ** 2 + ((lon - other_lon) * cos(radians(lat))) ** 2)"""


def ask(query: str, **files: Path) -> tuple[float, ...]:
    """One row of numbers. Each file is a view of its name."""
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")
    database.execute(METRES)
    for name, path in files.items():
        has_cards = "card" in database.read_csv(str(path)).columns
        database.read_csv(str(path), dtype={"card": "VARCHAR"} if has_cards else {}).create_view(name)
    return tuple(float(value) for value in database.sql(query).fetchall()[0])


def score_alightings(trips: Path, truth: Path, stops: Path) -> float:
    """The share of all boardings whose exit's name has a position within 400 m of the truth."""
    (share,) = ask(
        """WITH answer AS (
             SELECT exit_station, t.lat, t.lon, count(*) AS rides
             FROM truth t LEFT JOIN trips f ON t.card = f.card AND t.time = f.entry_time GROUP BY ALL)
           SELECT sum(rides) FILTER (EXISTS (
                    FROM stops s
                    WHERE s.station = exit_station AND metres(s.lat, s.lon, answer.lat, answer.lon) <= 400))
                  / sum(rides) FROM answer""",
        trips=trips,
        truth=truth,
        stops=stops,
    )
    return share


def score_commuters(commuters: Path, truth: Path) -> float:
    """F1, where a hit has home and work each within 500 m."""
    (f1,) = ask(
        """SELECT 2 * count(*) / ((SELECT count(*) FROM found) + (SELECT count(*) FROM truth))
           FROM found f JOIN truth t USING (card)
           WHERE metres(f.home_lat, f.home_lon, t.home_lat, t.home_lon) <= 500
             AND metres(f.work_lat, f.work_lon, t.work_lat, t.work_lon) <= 500""",
        found=commuters,
        truth=truth,
    )
    return f1


def score_routes(routes: Path, truth: Path) -> tuple[float, ...]:
    """The true day commuters who are served, and all of them."""
    return ask(
        """WITH hop AS (
             SELECT *, metres(lat, lon, lag(lat) OVER run, lag(lon) OVER run) AS hop
             FROM routes WINDOW run AS (PARTITION BY route ORDER BY sequence)),
           stop AS (
             SELECT *, sum(coalesce(hop, 0)) OVER (PARTITION BY route ORDER BY sequence) AS along FROM hop),
           day AS (FROM truth WHERE kind = 'day'),
           boarding AS MATERIALIZED (
             FROM day, stop WHERE boardings > 0 AND metres(lat, lon, home_lat, home_lon) <= 500)
           SELECT count(DISTINCT card), (SELECT count(*) FROM day)
           FROM boarding b JOIN stop a ON a.route = b.route AND a.sequence > b.sequence AND a.alightings > 0
           WHERE metres(a.lat, a.lon, work_lat, work_lon) <= 500
             AND a.along - b.along <= 1.4 * metres(home_lat, home_lon, work_lat, work_lon) + 2000""",
        routes=routes,
        truth=truth,
    )


def shenzhen(stops: Path, scratch: Path) -> Iterator[Figure]:
    hidden = scratch / "hidden_names.csv"
    pl.read_csv(stops).with_columns(station=pl.format("S{}", pl.int_range(pl.len()))).write_csv(hidden)
    dbscan = ("stop_groups.method=dbscan", "stop_groups.metres=75")
    for name, path, settings, least, widest in (
        ("with names", stops, (), 0.89, 450),
        ("names hidden", hidden, (), 0.835, 450),
        ("DBSCAN at 75 m", stops, dbscan, 0.8, 600),
    ):
        run = Run(scratch, {"inputs": {"bus_stops": path}}, *settings, only="stop_groups")
        f1, width, groups = ask(
            """WITH stop AS (
                 SELECT s.station, s.lat, s.lon, "group", row_number() OVER () AS number
                 FROM stops s JOIN groups USING (line, direction, sequence)),
               joined AS (
                 SELECT a.station = b.station AS namesakes, metres(a.lat, a.lon, b.lat, b.lon) AS apart
                 FROM stop a JOIN stop b ON a."group" = b."group" AND a.number < b.number),
               alike AS (
                 FROM stop a JOIN stop b ON a.station = b.station AND a.number < b.number
                 WHERE metres(a.lat, a.lon, b.lat, b.lon) <= 300)
               SELECT 2 * count(*) FILTER (namesakes AND apart <= 300)
                        / (count(*) + (SELECT count(*) FROM alike)),
                      max(apart), (SELECT max("group") FROM groups) FROM joined""",
            stops=stops,
            groups=run.export("stop_groups"),
        )
        yield Figure(f"Shenzhen, {name}: F1 of {groups:.0f} stop groups", f1, least)
        yield Figure(f"Shenzhen, {name}: metres across the widest", width, most=widest)


def simulated(data: Path, stops: Path, scratch: Path) -> Iterator[Figure]:
    job = {"inputs": {"taps": data / "taps.csv.gz", "bus_stops": stops}}
    alightings, commuters = data / "truth_alightings.csv.gz", data / "truth_commuters.csv.gz"
    run = Run(scratch, job, only="bus_routes")
    share = score_alightings(run.export("trips"), alightings, stops)
    yield Figure("simulated: alightings within 400 m", share, 0.855)
    yield Figure("simulated: their mean confidence", run.table("trips").select(pl.mean("confidence")).item())
    yield Figure("simulated: commuter F1", score_commuters(run.export("commuters"), commuters), 0.92)
    served, everyone = score_routes(run.export("bus_routes"), commuters)
    yield Figure(f"simulated: of {everyone:.0f} day commuters, served by 100 routes", served, 9000)

    run = Run(scratch, job, "bus_routes.method=tree", only="bus_routes")
    yield Figure(
        "simulated, the fuzzy tree alone: served", score_routes(run.export("bus_routes"), commuters)[0]
    )
    run = Run(scratch, job, "alighting.method=chaining", "commuters.method=apriori", only="commuters")
    yield Figure("simulated, chaining: alightings", score_alightings(run.export("trips"), alightings, stops))
    yield Figure("simulated, Apriori: commuter F1", score_commuters(run.export("commuters"), commuters))


def bikes(data: Path, scratch: Path) -> Iterator[Figure]:
    """Commuters are found in four weeks, and confirmed by riding that pair on 4 days of the next four."""
    roles = {
        "card": "Usuario_Id",
        "entry_time": "Inicio_del_viaje",
        "exit_time": "Fin_del_viaje",
        "entry_station": "Origen_Id",
        "exit_station": "Destino_Id",
    }
    rides = pl.concat(pl.read_csv(path, try_parse_dates=True) for path in sorted(data.glob("2015_*.csv.gz")))
    rides = rides.select(
        card="Usuario_Id", time="Inicio_del_viaje", home="Origen_Id", work="Destino_Id"
    ).with_columns(day=pl.col("time").dt.date())
    trips = {"trips": {"path": data / "2015_*.csv.gz", "columns": roles}}
    stations = {"stations": {"path": data / "nomenclatura.csv", "columns": {"station": "id"}}}
    pair = ["card", "home", "work"]
    for first in date(2015, 9, 1), date(2015, 10, 5):
        last = first + timedelta(27)
        later = rides.filter(pl.col("day").is_between(last + timedelta(1), last + timedelta(28)))
        confirmed = later.group_by(pair).agg(days=pl.col("day").n_unique()).filter(pl.col("days") >= 4)
        moves = rides.filter(pl.col("day").is_between(first, last), pl.col("home") != pl.col("work"))
        firsts = moves.sort("time").unique(["card", "day"], keep="first").group_by(pair).len()
        rule = firsts.filter(pl.col("len") >= 6).sort("len", *pair).unique("card", keep="last")
        by_rule = len(rule.join(confirmed, on=pair))
        for name, inputs in ("names only", trips), ("with positions", trips | stations):
            job = {"period": {"from": first, "to": last}, "inputs": inputs}
            found = Run(scratch, job, only="commuters").table("commuters")
            count = len(found.join(confirmed, on=pair))
            title = f"Guadalajara from {first}, {name}"
            yield Figure(f"{title}: confirmed, against the rule's", count, by_rule)
            yield Figure(f"{title}: their share of {len(found)}", count / len(found), 0.6)


def figures(data: Path, scratch: Path) -> Iterator[Figure]:
    stops = data / "shenzhen-bus" / "bus_stops.csv"
    yield from shenzhen(stops, scratch)
    yield from simulated(data / "simulated-bus", stops, scratch)
    yield from bikes(data / "guadalajara-bikes", scratch)
