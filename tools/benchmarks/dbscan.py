"""DBSCAN beside scikit-learn's on one core, on stops scattered around the places of a made-up city."""

import argparse
import importlib
import importlib.util
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from benchmarks.frame import ROOT, Bench, positive, print_table

CASES = [(75.0, 1), (150.0, 5)]  # radius in metres, and least points


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--points", type=positive, default=500_000)
    parser.add_argument("--stops", type=Path, help="a CSV file with lat and lon, to cluster instead")


def points_of(options: argparse.Namespace) -> NDArray[np.float64]:
    if options.stops:
        lat, lon = pl.read_csv(options.stops, columns=["lat", "lon"]).select("lat", "lon").to_numpy().T
        return np.asarray(111_195 * np.column_stack([lon * np.cos(np.radians(lat.mean())), lat]))
    random = np.random.default_rng(options.seed)
    count = options.points // 8 + 1
    places = random.uniform(0, 400 * count**0.5, (count, 2))
    return np.asarray(
        places[random.integers(count, size=options.points)] + random.normal(0, 30, (options.points, 2))
    )


def run(bench: Bench, options: argparse.Namespace) -> None:
    subprocess.run(["bash", "-c", "source tools/setup.sh && build benchmark_dbscan"], cwd=ROOT, check=True)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    points = points_of(options)
    points.tofile(bench.scratch / "points")
    peers = {"scikit-learn": "sklearn.cluster"}
    if importlib.util.find_spec("sklearnex") and len(points) <= 100_000:  # it compares all pairs
        peers["scikit-learn-intelex"] = "sklearnex.cluster"

    rows = []
    for radius, least in CASES:
        command = ["benchmark_dbscan", "points", str(radius), str(least), "labels"]
        ours = min(float(subprocess.check_output(command, cwd=bench.scratch)) for _ in range(bench.repeats))
        labels = np.loadtxt(bench.scratch / "labels", dtype=int)
        for name, module in peers.items():
            model = importlib.import_module(module).DBSCAN(eps=radius, min_samples=least)
            times = []
            for _ in range(bench.repeats):
                start = time.perf_counter()
                model.fit(points)
                times.append(time.perf_counter() - start)
            same = np.mean(model.labels_ == labels)
            if name == "scikit-learn" and same < 1:
                sys.exit("the answers disagree, so the times do not count")
            bench.record(f"DBSCAN at {radius:.0f} m", f"{len(points):,} points", ours, None, name, min(times))
            seconds = [f"{ours:.3f}", f"{min(times):.3f}", f"{min(times) / ours:.1f}"]
            rows.append([name, f"{radius:.0f}", str(least), *seconds, f"{same:.2%}"])
    print(f"{len(points):,} points, one core\n")
    print_table(["peer", "radius", "least", "our seconds", "its seconds", "ratio", "same labels"], rows)
