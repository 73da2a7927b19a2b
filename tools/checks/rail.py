"""Scores homes, rings and purposes through the program, on people whose labels it was not given.

Data sets: simulated-rail with reference, australia-flights and france-tours.
"""

import csv
import gzip
import io
import itertools
import math
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from checks.frame import Figure, Run

FOLDS = 5
LABELS = ("residence_labels", "ring_labels")
Row = dict[str, str]


@dataclass
class Score:
    homes: list[tuple[float, bool]] = field(default_factory=list)
    """The confidence of each, and whether it is right."""
    links: Counter[bool] = field(default_factory=Counter)
    purposes: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Tickets, by the label and the answer."""

    def measures(self) -> Iterator[tuple[str, float]]:
        if self.homes:
            yield "homes right", sum(right for _, right in self.homes) / len(self.homes)
            yield "calibration error", self.calibration_error() / len(self.homes)
        if self.links:
            yield "links right", self.links[True] / self.links.total()
        if self.purposes:
            right = sum(count for (label, given), count in self.purposes.items() if label == given)
            yield "purposes right", right / self.purposes.total()
            yield "macro F1", self.macro_f1()

    def calibration_error(self) -> float:
        """The sum, over ten bands of confidence, of how far the right homes are from the expected ones."""
        surplus = [0.0] * 10
        for confidence, right in self.homes:
            surplus[min(int(10 * confidence), 9)] += right - confidence
        return sum(map(abs, surplus))

    def macro_f1(self) -> float:
        purposes = {label for label, _ in self.purposes}
        sides = {p: sum(n * pair.count(p) for pair, n in self.purposes.items()) for p in purposes}
        return sum(2 * self.purposes[p, p] / sides[p] for p in purposes) / len(purposes)


def find(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / f"{name}.csv", folder / f"{name}.csv.gz") if path.exists()), None)


def read(path: Path | None) -> list[Row]:
    if path is None:
        return []
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return list(csv.DictReader(io.StringIO(content.decode())))


def fold_of(passenger: str) -> int:
    return zlib.crc32(passenger.encode()) % FOLDS


def export(run: Run, table: str, people: set[str]) -> Iterator[Row]:
    header, *lines = run.export(table).read_text().splitlines()
    return csv.DictReader([header, *(line for line in lines if line.partition(",")[0] in people)])


def score(results: Run, labels: dict[str, list[Row]], people: set[str], total: Score) -> None:
    homes = {(row["passenger"], row.get("year", "")): row["city"] for row in labels["residence_labels"]}
    for row in export(results, "residence", people):
        home = homes.get((row["passenger"], row["year"]), homes.get((row["passenger"], "")))
        if home:
            total.homes.append((float(row["confidence"]), row["city"] == home))

    truth = {(row["passenger"], row["departure"]): row for row in labels["ring_labels"]}
    purposes = {
        (row["passenger"], row["ring"]): row["purpose"] for row in export(results, "purposes", people)
    }
    legs = [
        (leg, truth[leg["passenger"], leg["departure"]])
        for leg in export(results, "ring_legs", people)
        if (leg["passenger"], leg["departure"]) in truth
    ]
    for leg, label in legs:
        if label.get("purpose"):
            total.purposes[label["purpose"], purposes[leg["passenger"], leg["ring"]]] += 1
    for (leg, label), (next_leg, next_label) in itertools.pairwise(legs):
        if leg["passenger"] == next_leg["passenger"]:
            total.links[(leg["ring"] == next_leg["ring"]) == (label["ring"] == next_label["ring"])] += 1


@dataclass
class DataSet:
    folder: Path
    least: dict[str, dict[str, float]]
    """By how many people's labels a run gets (none, a number, or all), and by measure."""
    calendar: Path | str | None = None
    stations: Path | None = None
    folds: int = FOLDS
    """How many fifths of the people are scored."""

    def run(self, scratch: Path, labels: dict[str, list[Row]], known: set[str]) -> Run:
        """Runs the job with the labels of the `known` people."""
        inputs = {name: find(self.folder, name) for name in ("tickets", "passengers")}
        inputs["rail_stations"] = self.stations
        for name, rows in labels.items():
            if given := [row for row in rows if row["passenger"] in known]:
                inputs[name] = scratch / f"{name}.csv"
                with (scratch / f"{name}.csv").open("w", newline="") as file:
                    writer = csv.DictWriter(file, list(given[0]))
                    writer.writeheader()
                    writer.writerows(given)
        return Run(scratch, {"inputs": inputs, "calendar": self.calendar}, only="purposes")

    def figures(self, scratch: Path) -> Iterator[Figure]:
        labels = {name: read(find(self.folder, name)) for name in LABELS}
        people = sorted(
            {row["passenger"] for rows in labels.values() for row in rows},
            key=lambda p: (zlib.crc32(p.encode()), p),
        )
        for count, least in self.least.items():
            total = Score()
            folds = range(self.folds)
            for left_out in [set(folds)] if count == "0" else [{fold} for fold in folds]:
                known = [person for person in people if fold_of(person) not in left_out]
                run = self.run(scratch, labels, set(known if count == "all" else known[: int(count)]))
                score(run, labels, set(people) - set(known), total)
            for name, value in total.measures():
                yield Figure(
                    f"{self.folder.name}, labels of {count}: {name}", value, least.get(name, -math.inf)
                )


def figures(data: Path, scratch: Path) -> Iterator[Figure]:
    unlabelled = {"homes right": 0.96, "links right": 0.987, "purposes right": 0.8}
    labelled = {"homes right": 0.985, "links right": 0.996, "purposes right": 0.92}
    simulated = {"0": unlabelled, "300": unlabelled, "all": labelled}
    french = {"0": {}, "300": {}, "all": {"purposes right": 0.52, "macro F1": 0.44}}
    for data_set in (
        DataSet(data / "simulated-rail", simulated, "CN", data / "reference/stations.csv", folds=1),
        DataSet(data / "australia-flights", {"0": {"homes right": 0.984}}),
        DataSet(data / "france-tours", french, data / "france-tours/calendar.csv"),
    ):
        yield from data_set.figures(scratch)
