"""Whole jobs on real data, against the counts that each data set's source gives.

Data sets: australia-flights, hangzhou-od and reference.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import polars as pl

from checks.frame import Figure, Run, exactly


def australia(data: Path, scratch: Path) -> Iterator[Figure]:
    run = Run(scratch, data / "australia-flights/job.yaml")
    yield exactly(
        "australia-flights: tickets in rings", int((run.table("ring_legs")["kind"] == "ticket").sum()), 67_850
    )
    yield exactly("australia-flights: tickets in city_od", int(run.table("city_od")["trips"].sum()), 67_850)
    homes = run.table("residence")
    yield exactly("australia-flights: people", homes["passenger"].n_unique(), 260)
    labels = pl.read_csv(data / "australia-flights/residence_labels.csv")
    right = len(labels.join(homes, on=labels.columns))
    yield Figure("australia-flights: homes right without labels", right / len(labels), least=0.98)


def hangzhou(data: Path, scratch: Path) -> Iterator[Figure]:
    run = Run(scratch, data / "hangzhou-od/job.yaml")
    od = run.table("od")
    yield exactly("hangzhou-od: rows used", int(run.table("accounting")["used"].sum()), 3_678_621)
    yield exactly("hangzhou-od: trips", int(od["trips"].sum()), 28_897_987)
    yield exactly("hangzhou-od: stations", od["origin"].n_unique(), 80)
    yield exactly("hangzhou-od: days with a type", len(run.table("day_types")), 25)


def calendar(data: Path) -> Iterator[Figure]:
    built_in = set()
    for line in (Path(__file__).parents[2] / "config/calendars/CN.txt").read_text().splitlines():
        year, _, *words = line.split()
        for word in [] if year == "#" else words:
            ends = [
                date.fromisoformat(f"{int(year) - day.startswith('12')}-{day}")
                for day in word.lstrip("+").split("..")
            ]
            days = (ends[0] + timedelta(n) for n in range((ends[-1] - ends[0]).days + 1))
            built_in |= {(str(day), "workday" if word.startswith("+") else "holiday") for day in days}
    reference = set(pl.read_csv(data / "reference/calendar.csv").select("date", "kind").iter_rows())
    last_year = max(day for day, _ in reference)[:4]
    differing = [day for day, _ in built_in ^ reference if day[:4] <= last_year]
    yield exactly(f"calendar CN up to {last_year}: dates that differ from the reference", len(differing), 0)


def figures(data: Path, scratch: Path) -> Iterator[Figure]:
    yield from australia(data, scratch)
    yield from hangzhou(data, scratch)
    yield from calendar(data)
