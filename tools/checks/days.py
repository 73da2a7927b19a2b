"""Scores day types on data with known answers.

    source tools/setup.sh; build fareflow; use_python
    python tools/checks/days.py DATA

DATA holds the folders simulated-metro, beijing-metro, hangzhou-od and guadalajara-bikes.
"""

import argparse
import datetime
import tempfile
from pathlib import Path

import polars as pl
from frame import Run
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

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


def score(title: str, run: Run, truth: dict[str, str]) -> None:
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
    print(f"{title}, days right of {len(truth)}:")
    print(f"  network: {rightly_clustered(network, truth)} clustered, {labelled} labelled")
    for count in BUSIEST, len(lines):
        print(f"  {count} busiest lines and directions: {sum(lines[:count]) / count:.1f} clustered")


def simulated(data: Path, scratch: Path) -> None:
    inputs = {"taps": data / "simulated-metro/taps.csv.gz", "network": data / "beijing-metro/network.csv"}
    truth = dict(pl.read_csv(data / "simulated-metro/true_day_types.csv.gz").iter_rows())
    score("simulated", find_types(scratch, inputs, "calendar=CN"), truth)
    score("the paper's method", find_types(scratch, inputs, "calendar=CN", "day_types.method=paper"), truth)

    swaps = SWAPS | {second: first for first, second in SWAPS.items()}
    time = pl.col("time").str.to_datetime()
    day = (time - pl.duration(hours=3)).dt.date()
    moved = time + (day.cast(pl.String).replace(swaps).str.to_date() - day)
    pl.read_csv(inputs["taps"]).with_columns(time=moved).write_csv(
        scratch / "swapped.csv", datetime_format="%F %T"
    )
    swapped = find_types(scratch, inputs | {"taps": scratch / "swapped.csv"}, "calendar=CN")
    score("six dates swapped", swapped, {date: truth[swaps.get(date, date)] for date in truth})


def real(title: str, run: Run, holidays: set[str]) -> None:
    """With no calendar given."""
    days = run.table("day_types")
    print(f"\n{title}: {days.height} days")
    mixed = 0
    for (cluster, label), members in days.sort("cluster").group_by("cluster", "label", maintain_order=True):
        kinds = [
            "holiday" if d in holidays else f"{datetime.date.fromisoformat(d):%a}" for d in members["date"]
        ]
        resting = {"Sun", "holiday"} & set(kinds)
        mixed += bool(cluster >= 0 and resting and set(kinds) - resting - {"Sat"})
        listed = members["date"] if cluster < 0 else (f"{kinds.count(k)} {k}" for k in dict.fromkeys(kinds))
        print(f"  {cluster} {label}: {', '.join(listed)}")
    print(f"  clusters that mix working days with Sundays or holidays: {mixed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        simulated(data, scratch)
        counts = {"od_counts": data / "hangzhou-od/od_counts.parquet"}
        real("Hangzhou", find_types(scratch, counts), {"2019-01-01"})
        months = sorted(data.glob("guadalajara-bikes/2015_*.csv.gz"))
        pl.concat(map(pl.read_csv, months)).rename(BIKE_COLUMNS).write_csv(scratch / "bikes.csv")
        bikes = find_types(scratch, {"trips": scratch / "bikes.csv"})
        real("Guadalajara", bikes, {"2015-09-16", "2015-11-16", "2015-12-25"})


if __name__ == "__main__":
    main()
