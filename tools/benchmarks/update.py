"""Adding one day of metro taps to earlier results, beside a run of all days through the same stages."""

import argparse
import datetime

import polars as pl

from benchmarks.frame import Bench, positive, read_into_cache

STAGES = "od,od_by_period,timetable_periods,time_rules,frequent_pairs,express_stops,card_habits"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--people", type=positive, default=200_000, help="holders of cards")
    parser.add_argument("--days", type=positive, default=90, help="before the one that is added")


def run(bench: Bench, options: argparse.Namespace) -> None:
    data = bench.generate("metro", people=options.people, days=options.days + 1)
    last = pl.read_csv(data / "true_day_types.csv", try_parse_dates=True)["date"][-1]
    new_taps = bench.scratch / "new.csv"
    pl.scan_csv(data / "taps.csv", infer_schema=False).filter(pl.col("time") >= f"{last} 03").sink_csv(
        new_taps
    )

    job = data / "job.yaml", "--only", STAGES
    earlier = bench.fareflow(*job, "--set", f"period.to={last - datetime.timedelta(1)}", name="earlier")
    full = bench.fareflow(*job, "--set", f"trips.model={earlier.output}", name="all days")
    for path in earlier.output.glob("*.h5"):  # as the input of the full run was
        read_into_cache(path)
    settings = "update=true", f"previous={earlier.output}", f"inputs.taps={new_taps}"
    update = bench.fareflow(
        *job, *(word for setting in settings for word in ("--set", setting)), name="update"
    )
    bench.compare(f"adding a day to {options.days}", f"{options.people:,} riders", update, full)
    differing = {line.split()[0] for line in update.tables() ^ full.tables()}
    print("tables that differ:", ", ".join(sorted(differing)))
