"""DBSCAN beside scikit-learn's on one core, on stops scattered around the places of a made-up city."""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.contest import Array, Contest, scikit
from benchmarks.frame import Bench, positive
from benchmarks.table import rounded

CASES = [(75, 1), (150, 5)]  # radius in metres, and least points
MOST_FOR_INTEL = 60_000  # points, of which it compares all pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--points", type=positive, nargs="+", default=[50_000, 500_000])
    parser.add_argument("--stops", type=Path, help="a CSV file with lat and lon, to cluster instead")


def read_stops(path: Path) -> Array:
    lat, lon = pl.read_csv(path, columns=["lat", "lon"]).select("lat", "lon").to_numpy().T
    return np.asarray(111_195 * np.column_stack([lon * np.cos(np.radians(lat.mean())), lat]))


def scatter(random: np.random.Generator, count: int) -> Array:
    places = random.uniform(0, 400 * (count / 8) ** 0.5, (count // 8 + 1, 2))
    return np.asarray(places[random.integers(len(places), size=count)] + random.normal(0, 30, (count, 2)))


def compare(contest: Contest, points: Array, radius: float, least: int) -> None:
    [ours] = contest.ours("dbscan", points, [radius, least])
    peers = {
        name: contest.theirs(model(eps=radius, min_samples=least).fit, points)
        for name, model in scikit("cluster", "DBSCAN").items()
        if name == "scikit-learn" or len(points) <= MOST_FOR_INTEL
    }
    work, size = f"DBSCAN at {radius} m", rounded(len(points), "points")
    contest.judge(work, size, ours, peers, lambda peer: np.array_equal(peer.labels_, ours.answer))


def run(bench: Bench, options: argparse.Namespace) -> None:
    contest = Contest(bench)
    made_up = (scatter(contest.random, count) for count in options.points)
    for points in [read_stops(options.stops)] if options.stops else made_up:
        for radius, least in CASES:
            compare(contest, points, radius, least)
