"""On one core: route sets beside NetworkX, and the SVR ensemble beside scikit-learn and Intel's build."""

import argparse
import importlib.util
import json
import os
import random
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.frame import Bench, Measurement, positive
from benchmarks.peers import routes_networkx, routes_sklearn
from benchmarks.table import rounded

PAIR = ["origin", "destination"]
INPUTS = ("network", "transfers", "taps", "observed_routes")
LEAST_EQUAL_SETS = 0.99
MOST_SHARE_DIFFERENCE = 0.05  # the peer's SVRs have fewer inputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in INPUTS:
        parser.add_argument(f"--{name.replace('_', '-')}", type=Path, help="in place of the simulated file")
    parser.add_argument("--search-pairs", type=positive, default=100, help="on which NetworkX is timed")
    parser.add_argument("--svr-pairs", type=positive, default=4000, help="on which the SVRs are timed")


def run(bench: Bench, options: argparse.Namespace) -> None:
    paths = {name: getattr(options, name) for name in INPUTS}
    if None in paths.values():
        data = bench.generate("metro", people=20_000)
        paths = {name: path or data / f"{name}.csv" for name, path in paths.items()}
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    bench = replace(bench, ranks=1)
    with threadpool_limits(1):
        route_sets(bench, {name: paths[name] for name in INPUTS[:2]}, options.search_pairs)
        ensemble(bench, paths, options.svr_pairs)


def shares(bench: Bench, name: str, inputs: dict[str, Path], **settings: object) -> Measurement:
    job = bench.scratch / f"{name}.yaml"
    files = {name: str(path.resolve()) for name, path in inputs.items()}
    job.write_text(json.dumps({"calendar": "CN", "inputs": files, "route_shares": settings}))
    return bench.fareflow(job, "--only", "route_shares", name=name)


def table(bench: Bench, measured: Measurement, name: str) -> pl.DataFrame:
    return pl.read_csv(bench.export(measured, name), infer_schema_length=None)


def route_sets(bench: Bench, inputs: dict[str, Path], sample_size: int) -> None:
    """fareflow's time is that of its whole run, with the shares and their table."""
    ours = shares(bench, "sets", inputs, candidates=5, max_extra_seconds=600, min_share=0)
    routes = table(bench, ours, "route_shares").with_columns(
        cost=60 * pl.col("minutes") + 240 * pl.col("changes")
    )
    costs = {
        (o, d): cost for o, d, cost in routes.group_by(PAIR, maintain_order=True).agg("cost").iter_rows()
    }
    sample = random.Random(bench.seed).sample(list(costs), min(sample_size, len(costs)))
    graph = routes_networkx.graph_of(table(bench, ours, "sections"), pl.read_csv(inputs["transfers"]), 240)
    start = time.perf_counter()
    theirs = [routes_networkx.route_costs(graph, *pair, count=5, extra_seconds=600) for pair in sample]
    seconds = (time.perf_counter() - start) * len(costs) / len(sample)

    peer = f"NetworkX, scaled from {len(sample)}"
    work = "five routes a pair, whole run, one core"
    bench.record(work, rounded(len(costs), "pairs"), ours.seconds, ours.peak_bytes, peer, seconds)
    # fareflow rounds each section and change to a second.
    equal = np.mean(
        [
            len(a) == len(costs[pair]) and np.allclose(a, costs[pair], atol=5)
            for pair, a in zip(sample, theirs, strict=True)
        ]
    )
    print(f"Sets with the same costs: {equal:.1%}\n")
    if equal < LEAST_EQUAL_SETS:
        sys.exit("the answers disagree, so the times do not count")


def ensemble(bench: Bench, inputs: dict[str, Path], sample_size: int) -> None:
    """fareflow's time is what its stage takes with the ensemble over what it takes with the shortest path."""
    trained = shares(bench, "trained", inputs, sample_rows=0, survey_weight=1, max_routes=10, min_share=0)
    saved = {
        method: shares(bench, method, inputs, model=str(trained.output), method=method, min_share=0)
        for method in ("shortest_path", "logit", "ensemble")
    }

    def stage_seconds(method: str) -> float:
        timings = pl.read_csv(saved[method].output / "timings.csv")
        return float(timings.filter(stage="route_shares", activity="compute")["seconds"].sum())

    def share_by(measured: Measurement, name: str) -> pl.DataFrame:
        return table(bench, measured, "route_shares").select("path", "source", pl.col("share").alias(name))

    routes = table(bench, saved["logit"], "route_shares").drop("source")
    routes = routes.join(
        share_by(trained, "observed").filter(source="survey").drop("source"), on="path", how="left"
    )
    routes = routes.join(share_by(saved["ensemble"], "ours").drop("source"), on="path", how="left")
    pairs = routes_sklearn.pairs_of(routes, table(bench, trained, "station_types"))
    sample = pairs.sample(min(sample_size, len(pairs)), seed=bench.seed)
    cost, gamma = (
        table(bench, trained, "route_model_errors")
        .filter(method="ensemble")
        .select("svr_cost", "svr_gamma")
        .row(0)
    )

    modules = {"scikit-learn": "sklearn.svm"}
    if importlib.util.find_spec("sklearnex"):
        modules["scikit-learn-intelex"] = "sklearnex.svm"
    peers, differences = {}, []
    for name, module in modules.items():
        learners = routes_sklearn.train(
            importlib.import_module(module).SVR, pairs.filter("surveyed"), cost, gamma
        )
        theirs, seconds = routes_sklearn.predict(learners, sample)
        peers[name] = seconds * len(pairs) / len(sample)
        differences.append(np.abs(theirs - routes_sklearn.padded(sample, "ours", 0)).mean())
    ours = stage_seconds("ensemble") - stage_seconds("shortest_path")
    for name, seconds in peers.items():
        work, peer = f"prediction by {len(learners)} SVRs, one core", f"{name}, scaled from {len(sample):,}"
        bench.record(work, rounded(len(pairs), "pairs"), ours, None, peer, seconds)
    print(f"Mean difference of the shares: {max(differences):.4f}")
    if max(differences) > MOST_SHARE_DIFFERENCE:
        sys.exit("the answers disagree, so the times do not count")
