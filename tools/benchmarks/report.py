"""The report's size, its cost, and its time to open in headless Chromium, for a year of rail and of metro."""

import argparse
import runpy
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.frame import ROOT, Bench, Measurement, positive, watch
from benchmarks.rail import generate_year
from benchmarks.table import rounded

SIDE = 25  # stations on a line of the grid
CROSSINGS = [1, 4, 7, 9, 11, 13, 15, 17, 20, 23]  # so 20 lines have 400 stations
PAIRS_A_DAY = 3000
TRIES = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tickets", type=positive, default=10_000_000, help="of the simulated railway")


def grid_metro(folder: Path, seed: int) -> Path:
    """A year of random counts on a grid without positions: many routes, and a schematic to lay out."""
    folder.mkdir()
    stops = [(f"row {y}", f"Stop {x}-{y}") for y in CROSSINGS for x in range(SIDE)]
    stops += [(f"column {x}", f"Stop {x}-{y}") for x in CROSSINGS for y in range(SIDE)]
    network = pl.DataFrame(stops, schema=["line", "station"], orient="row")
    network.write_csv(folder / "network.csv")

    random = np.random.default_rng(seed)
    days = pl.Series([date(2019, 1, 1) + timedelta(n) for n in range(365)])
    hours = pl.Series([f"{hour:02}:00" for hour in range(5, 24)])
    stations = network["station"].unique(maintain_order=True)
    rows = len(days) * PAIRS_A_DAY
    choices = {"date": days, "time": hours, "origin": stations, "destination": stations}
    counts = {
        name: values.gather(random.integers(len(values), size=rows)) for name, values in choices.items()
    }
    pl.DataFrame(counts | {"trips": pl.Series(random.integers(10, 2000, rows))}).write_csv(folder / "od.csv")
    (folder / "job.yaml").write_text("calendar: CN\ninputs: {network: network.csv, od_counts: od.csv}\n")
    return folder


def opening_seconds(page: Path, profile: Path) -> list[float]:
    """From the start of loading until the findings are painted, and until the last figure is drawn."""
    browser = runpy.run_path(str(ROOT / "tests/pipeline/browser.py"))
    with browser["start_chromium"](profile) as driver:
        time.sleep(1)  # a reader's browser has finished starting
        opened = browser["Page"](driver, page)
        moment = "return performance.getEntriesByName(arguments[0])[0].startTime / 1000"
        return [opened.script(moment, name) for name in ("first-contentful-paint", "drawn")]


def record(bench: Bench, run: Measurement) -> None:
    page = run.output / "report.html"
    timings = pl.read_csv(run.output / "timings.csv")
    summing = sum(timings.filter(pl.col("stage").str.starts_with("report_"))["seconds"]) / bench.ranks
    writing = min(watch(["fareflow", "report", run.output]) for _ in range(TRIES))
    opening = np.median(
        [opening_seconds(page, bench.scratch / f"{run.name} {n}") for n in range(TRIES)], axis=0
    )
    bench.record(f"the `report_*` stages, of a run of {run.seconds:.1f} s", run.name, summing)
    bench.record(f"`report`: a page of {page.stat().st_size / 1e6:.1f} MB", run.name, *writing)
    bench.record("in Chromium, until the findings show", run.name, opening[0])
    bench.record("until every chart is drawn", run.name, opening[1])


def run(bench: Bench, options: argparse.Namespace) -> None:
    jobs = {
        rounded(options.tickets, "tickets"): generate_year(bench, options.tickets),
        "a year of 400 metro stations": grid_metro(bench.scratch / "grid", bench.seed),
    }
    for name, folder in jobs.items():
        record(bench, bench.fareflow(folder / "job.yaml", name=name))
