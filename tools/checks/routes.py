"""Scores station types, route shares and section loads on data with known answers.

    source tools/setup.sh; build fareflow; use_python
    python tools/checks/routes.py DATA [CHECK...]

DATA holds the folders simulated-metro, beijing-metro, london-rods and hangzhou-od.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

PAIR = ["origin", "destination"]


class Run:
    """One run of the program, in a folder of its own."""

    def __init__(self, scratch: Path, stage: str, inputs: dict[str, Path], **settings: object) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.results = self.folder / "results"
        job = {"calendar": "CN", "inputs": {name: str(path) for name, path in inputs.items()}, **settings}
        (self.folder / "job.yaml").write_text(json.dumps(job))
        start = time.perf_counter()
        done = subprocess.run(
            ["fareflow", "run", self.folder / "job.yaml", "--only", stage], capture_output=True, text=True
        )
        if done.returncode != 0:
            sys.exit(done.stderr)
        self.seconds = time.perf_counter() - start

    def table(self, name: str) -> pl.DataFrame:
        path = self.folder / f"{name}.csv"
        with path.open("wb") as file:
            subprocess.run(["fareflow", "export", self.results, name], stdout=file, check=True)
        return pl.read_csv(path, infer_schema_length=None)


def simulated_inputs(data: Path) -> dict[str, Path]:
    return {
        "taps": data / "simulated-metro/taps.csv.gz",
        "network": data / "beijing-metro/network.csv",
        "transfers": data / "beijing-metro/transfers.csv",
    }


def true_shares(data: Path, flag: str) -> pl.DataFrame:
    """Of the flagged pairs that have two or more paths."""
    truth = pl.read_csv(data / "simulated-metro/true_route_shares.csv.gz").filter(pl.col(flag) == 1)
    return truth.filter(pl.len().over(PAIR) > 1).select(*PAIR, "path", truth="share")


def share_error(shares: pl.DataFrame, truth: pl.DataFrame) -> float:
    """For each pair, the absolute errors on all true or predicted paths, over the number of true paths."""
    both = shares.join(truth, on=PAIR, how="semi").join(truth, on=[*PAIR, "path"], how="full", coalesce=True)
    error = (pl.col("share").fill_null(0) - pl.col("truth").fill_null(0)).abs().sum() / pl.col(
        "truth"
    ).count()
    return float(both.group_by(PAIR).agg(error=error)["error"].to_numpy().mean())


def survey(data: Path, scratch: Path) -> None:
    inputs = simulated_inputs(data) | {"observed_routes": data / "simulated-metro/observed_routes.csv.gz"}
    truth = true_shares(data, "held_out")
    run = Run(scratch, "route_shares", inputs)
    print(run.table("route_model_errors"))
    error = share_error(run.table("route_shares"), truth)
    print(f"survey, held-out pairs, default: error {error:.4f} in {run.seconds:.1f} s")
    for method in ("shortest_path", "textbook_logit", "logit", "svr", "ensemble", "boosted_trees"):
        again = Run(
            scratch, "route_shares", inputs, route_shares={"model": str(run.results), "method": method}
        )
        error = share_error(again.table("route_shares"), truth)
        print(f"survey, held-out pairs, {method}: error {error:.4f} in {again.seconds:.1f} s")


def taps(data: Path, scratch: Path) -> None:
    run = Run(scratch, "route_shares", simulated_inputs(data))
    shares = run.table("route_shares")
    for flag in ("busy", "held_out"):
        error = share_error(shares, true_shares(data, flag))
        print(f"taps alone, {flag} pairs: error {error:.4f} in {run.seconds:.1f} s")
    busy = true_shares(data, "busy")
    both = shares.join(busy, on=[*PAIR, "path"]).filter(pl.col("share").is_between(0.05, 0.95))
    covered = ((both["share"] - both["truth"]).abs() < 1.96 * both["standard_error"]).to_numpy().mean()
    print(f"taps alone, busy pairs: {covered:.0%} of shares lie within 1.96 standard errors")
    for flag in ("yes", "no"):
        some = busy.join(shares.filter(pl.col("told_apart") == flag), on=PAIR, how="semi")
        print(f"  told_apart {flag}: {some.n_unique(PAIR)} pairs, error {share_error(shares, some):.4f}")


def types(data: Path, scratch: Path) -> None:
    run = Run(scratch, "station_types", simulated_inputs(data))
    print(run.table("station_factor_tests"), run.table("station_type_scores"))
    print(run.table("station_type_centres").select("cluster", "name", "stations"))
    features = run.table("station_features").sort("station")
    land_use = pl.read_csv(data / "simulated-metro/true_land_use.csv.gz").sort("station")
    truth = land_use.drop("station").to_numpy().argmax(axis=1)
    ours = run.table("station_types").sort("membership").group_by("station").last().sort("station")
    print(f"station types: adjusted Rand index {adjusted_rand_score(truth, ours['cluster']):.3f}")
    points = np.column_stack([column for column in features.drop("station") if column.null_count() == 0])
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    for count in range(3, 7):
        scores = [
            adjusted_rand_score(truth, KMeans(count, n_init=10, random_state=seed).fit_predict(points))
            for seed in range(5)
        ]
        print(f"  k-means with {count} clusters, 5 seeds: {min(scores):.3f} to {max(scores):.3f}")


def hangzhou(data: Path, scratch: Path) -> None:
    run = Run(scratch, "station_types", {"od_counts": data / "hangzhou-od/od_counts.parquet"})
    columns = ["name", "stations", "morning_entry_share", "morning_exit_share", "workday_ratio"]
    print(run.table("station_type_scores"), run.table("station_type_centres").select(columns))
    stations = run.table("station_types").sort("membership").group_by("station").last()
    ratio = pl.col("morning_entry_share") / pl.col("morning_exit_share")
    ranges = stations.join(run.table("station_features"), on="station").group_by("name")
    print(
        "morning share of entries over that of exits",
        ranges.agg(least=ratio.min(), most=ratio.max()).sort("least"),
    )


def london(data: Path, scratch: Path) -> None:
    folder = data / "london-rods"
    inputs = {"network": folder / "network.csv", "od_counts": folder / "od_counts.csv"}
    run = Run(scratch, "section_loads", inputs, calendar=[])
    link = ["from_station", "to_station"]
    assigned = run.table("section_loads").group_by(link).agg(assigned=pl.sum("passengers"))
    observed = pl.read_csv(folder / "link_loads.csv").group_by(link).agg(pl.sum("passengers"))
    both = observed.join(assigned, on=link, how="left").fill_null(0)
    ours, theirs = both["assigned"].to_numpy(), both["passengers"].to_numpy()
    error, correlation = np.abs(ours - theirs).sum() / theirs.sum(), np.corrcoef(ours, theirs)[0, 1]
    print(
        f"London, {len(both)} links: error {error:.2%}, correlation {correlation:.4f} in {run.seconds:.1f} s"
    )


def main() -> None:
    checks: list[Callable[[Path, Path], None]] = [types, hangzhou, london, taps, survey]
    names = [check.__name__ for check in checks]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("checks", nargs="*", choices=names, help="by default all")
    options = parser.parse_args()
    for check in checks:
        if check.__name__ in (options.checks or names):
            with tempfile.TemporaryDirectory() as scratch:
                check(options.data.resolve(), Path(scratch))


if __name__ == "__main__":
    main()
