"""Station types, route shares and section loads, against simulated truth and London's link loads.

Data sets: simulated-metro, beijing-metro, london-rods and hangzhou-od.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from checks.frame import Figure, Run

PAIR = ["origin", "destination"]
METHODS = ("shortest_path", "textbook_logit", "logit", "svr", "ensemble", "boosted_trees")


def simulated_job(data: Path, **more_inputs: Path) -> dict[str, object]:
    inputs = {
        "taps": data / "simulated-metro/taps.csv.gz",
        "network": data / "beijing-metro/network.csv",
        "transfers": data / "beijing-metro/transfers.csv",
    }
    return {"calendar": "CN", "inputs": inputs | more_inputs}


def true_shares(data: Path, flag: str) -> pl.DataFrame:
    """Of the flagged pairs that have two or more paths."""
    truth = pl.read_csv(data / "simulated-metro/true_route_shares.csv.gz").filter(pl.col(flag) == 1)
    return truth.filter(pl.len().over(PAIR) > 1).select(*PAIR, "path", truth="share")


def share_error(shares: pl.DataFrame, truth: pl.DataFrame) -> float:
    """For each pair, the absolute errors on all true or predicted paths, over the number of true paths."""
    both = shares.join(truth, on=PAIR, how="semi").join(truth, on=[*PAIR, "path"], how="full", coalesce=True)
    errors = (pl.col("share").fill_null(0) - pl.col("truth").fill_null(0)).abs()
    by_pair = both.group_by(PAIR).agg(error=errors.sum() / pl.col("truth").count())
    return float(by_pair["error"].to_numpy().mean())


def survey(data: Path, scratch: Path) -> Iterator[Figure]:
    job = simulated_job(data, observed_routes=data / "simulated-metro/observed_routes.csv.gz")
    truth = true_shares(data, "held_out")
    run = Run(scratch, job, only="route_shares")
    yield Figure("survey: error on held-out pairs", share_error(run.table("route_shares"), truth), most=0.020)
    for method in METHODS:
        saved = job | {"route_shares": {"model": run.results, "method": method}}
        error = share_error(Run(scratch, saved, only="route_shares").table("route_shares"), truth)
        yield Figure(f"survey: the same by {method}", error, most=0.043 if method == "ensemble" else np.inf)


def taps(data: Path, scratch: Path) -> Iterator[Figure]:
    shares = Run(scratch, simulated_job(data), only="route_shares").table("route_shares")
    busy = true_shares(data, "busy")
    clear = busy.join(shares.filter(told_apart="yes"), on=PAIR, how="semi")
    yield Figure("taps alone: error on busy pairs", share_error(shares, busy), most=0.050)
    yield Figure("taps alone: error on those that are told apart", share_error(shares, clear))
    yield Figure("taps alone: error on held-out pairs", share_error(shares, true_shares(data, "held_out")))
    both = shares.join(busy, on=[*PAIR, "path"]).filter(pl.col("share").is_between(0.05, 0.95))
    covered = (both["share"] - both["truth"]).abs() < 1.96 * both["standard_error"]
    yield Figure("taps alone: busy shares within 1.96 standard errors", covered.to_numpy().mean(), least=0.85)


def main_types(run: Run) -> pl.DataFrame:
    """Each station's features and its type of largest membership."""
    types = run.table("station_types").sort("membership").group_by("station").last()
    return types.join(run.table("station_features"), on="station").sort("station")


def types(data: Path, scratch: Path) -> Iterator[Figure]:
    stations = main_types(Run(scratch, simulated_job(data), only="station_types"))
    land_use = pl.read_csv(data / "simulated-metro/true_land_use.csv.gz").sort("station")
    truth = land_use.drop("station").to_numpy().argmax(axis=1)
    features = stations.drop("station", "cluster", "membership", "name")
    points = np.column_stack([column for column in features if column.null_count() == 0])
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    best = 0.0
    for count in range(3, 7):
        partitions = (KMeans(count, n_init=10, random_state=seed).fit_predict(points) for seed in range(5))
        score = max(adjusted_rand_score(truth, partition) for partition in partitions)
        best = max(best, score)
        yield Figure(f"k-means with {count} clusters: adjusted Rand index, best of 5 seeds", score)
    yield Figure(
        "station types: adjusted Rand index", adjusted_rand_score(truth, stations["cluster"]), least=best
    )


def hangzhou(data: Path, scratch: Path) -> Iterator[Figure]:
    stations = main_types(Run(scratch, data / "hangzhou-od/job.yaml", only="station_types"))
    stations = stations.with_columns(ratio=pl.col("morning_entry_share") / pl.col("morning_exit_share"))
    homes, offices = (stations.filter(name=name)["ratio"].to_numpy() for name in ("residential", "office"))
    yield Figure("hangzhou-od: residential stations", len(homes), least=1)
    yield Figure("hangzhou-od: their least morning share of entries over that of exits", homes.min(), least=1)
    yield Figure("hangzhou-od: office stations", len(offices), least=1)
    yield Figure("hangzhou-od: their greatest", offices.max(), most=1)


def london(data: Path, scratch: Path) -> Iterator[Figure]:
    run = Run(scratch, data / "london-rods/job.yaml", only="section_loads")
    link = ["from_station", "to_station"]
    assigned = run.table("section_loads").group_by(link).agg(assigned=pl.sum("passengers"))
    observed = pl.read_csv(data / "london-rods/link_loads.csv").group_by(link).agg(pl.sum("passengers"))
    both = observed.join(assigned, on=link, how="left").fill_null(0)
    ours, theirs = both["assigned"].to_numpy(), both["passengers"].to_numpy()
    yield Figure("london-rods: error of link loads", np.abs(ours - theirs).sum() / theirs.sum(), most=0.09)
    yield Figure("london-rods: their correlation", np.corrcoef(ours, theirs)[0, 1], least=0.98)


def figures(data: Path, scratch: Path) -> Iterator[Figure]:
    for check in (types, hangzhou, london, taps, survey):
        yield from check(data, scratch)
