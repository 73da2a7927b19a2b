"""Day types on simulated days with their truth, and on real days with no calendar."""

import datetime
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

from checks.frame import Figure, Run, exactly

SWAPS = {"2013-03-20": "2013-03-24", "2013-03-25": "2013-04-11", "2013-03-29": "2013-04-05"}
BUSIEST = 10
BIKE_COLUMNS = {
    "Usuario_Id": "card",
    "Inicio_del_viaje": "entry_time",
    "Fin_del_viaje": "exit_time",
    "Origen_Id": "entry_station",
    "Destino_Id": "exit_station",
}


def find_types(scratch: Path, inputs: dict[str, Path], *settings: str) -> Run:
    return Run(scratch, {"inputs": inputs}, *settings, only="day_types")


def rightly_clustered(days: pl.DataFrame, truth: dict[str, str]) -> int:
    """When each true type is paired with one cluster. An outlier is never right."""
    days = days.filter(pl.col("cluster") >= 0)
    counts = contingency_matrix([truth[date] for date in days["date"]], days["cluster"])
    return int(counts[linear_sum_assignment(-counts)].sum())


def score(title: str, run: Run, truth: dict[str, str], bounded: bool = True) -> Iterator[Figure]:
    types = run.table("day_types")
    network = types.filter(pl.col("line") == "all")
    labelled = sum(truth[date] == label for date, label in network.select("date", "label").iter_rows())
    sizes = (
        run.table("day_samples")
        .filter(pl.col("line") != "all")
        .group_by("line", "direction")
        .agg(pl.sum("boardings"))
    )
    lines = [
        rightly_clustered(types.filter(line=line, direction=direction), truth)
        for line, direction, _ in sizes.sort("boardings", descending=True).iter_rows()
    ]
    yield Figure(
        f"{title}: network's days clustered rightly", rightly_clustered(network, truth), 28 * bounded
    )
    yield Figure(f"{title}: network's days labelled rightly", labelled, 28 * bounded)
    yield Figure(
        f"{title}: mean of the {BUSIEST} busiest lines", sum(lines[:BUSIEST]) / BUSIEST, 25 * bounded
    )
    yield Figure(f"{title}: mean of all lines", sum(lines) / len(lines))


def simulated(data: Path, scratch: Path) -> Iterator[Figure]:
    inputs = {"taps": data / "simulated-metro/taps.csv.gz", "network": data / "beijing-metro/network.csv"}
    truth = dict(pl.read_csv(data / "simulated-metro/true_day_types.csv.gz").iter_rows())
    yield from score("simulated", find_types(scratch, inputs, "calendar=CN"), truth)
    yield from score(
        "the paper's method",
        find_types(scratch, inputs, "calendar=CN", "day_types.method=paper"),
        truth,
        bounded=False,
    )

    swaps = SWAPS | {second: first for first, second in SWAPS.items()}
    time = pl.col("time").str.to_datetime()
    day = (time - pl.duration(hours=3)).dt.date()
    moved = time + (day.cast(pl.String).replace(swaps).str.to_date() - day)
    pl.read_csv(inputs["taps"]).with_columns(time=moved).write_csv(
        scratch / "swapped.csv", datetime_format="%F %T"
    )
    swapped = find_types(scratch, inputs | {"taps": scratch / "swapped.csv"}, "calendar=CN")
    yield from score("six dates swapped", swapped, {date: truth[swaps.get(date, date)] for date in truth})


def real(title: str, run: Run, holidays: set[str]) -> Iterator[Figure]:
    days = run.table("day_types")
    typed = days.filter(pl.col("cluster") >= 0).sort("cluster")
    mixed = 0
    for (_, label), members in typed.group_by("cluster", "label", maintain_order=True):
        kinds = [
            "holiday" if d in holidays else f"{datetime.date.fromisoformat(d):%a}" for d in members["date"]
        ]
        resting = {"Sun", "holiday"} & set(kinds)
        mixed += bool(resting and set(kinds) - resting - {"Sat"})
        listed = ", ".join(f"{kinds.count(kind)} {kind}" for kind in dict.fromkeys(kinds))
        yield Figure(f"{title}: {label} of {listed}", len(kinds))
    yield exactly(f"{title}: clusters that mix working days with Sundays or holidays", mixed, 0)
    yield Figure(f"{title}: clusters", typed["cluster"].n_unique(), most=8)
    yield Figure(f"{title}: outliers", days.height - typed.height, most=days.height // 6)


def figures(data: Path, scratch: Path) -> Iterator[Figure]:
    yield from simulated(data, scratch)
    counts = {"od_counts": data / "hangzhou-od/od_counts.parquet"}
    yield from real("hangzhou-od", find_types(scratch, counts), {"2019-01-01"})
    months = sorted(data.glob("guadalajara-bikes/2015_*.csv.gz"))
    pl.concat([pl.read_csv(month) for month in months]).rename(BIKE_COLUMNS).write_csv(scratch / "bikes.csv")
    bikes = find_types(scratch, {"trips": scratch / "bikes.csv"})
    yield from real("guadalajara-bikes", bikes, {"2015-09-16", "2015-11-16", "2015-12-25"})
