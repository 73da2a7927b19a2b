"""Scores homes, rings and purposes through the program, on people whose labels it was not given.

usage: tools/env python3 tools/checks/rail.py DATA [--stations FILE] [--calendar CN] [--labelled 0,300,all]

DATA holds tickets and any of passengers, rail_stations, calendar, residence_labels and ring_labels, each
as .csv or .csv.gz. `fareflow generate rail` writes such a folder.
"""

import argparse
import csv
import gzip
import io
import itertools
import json
import subprocess
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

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

    def cells(self) -> list[str]:
        right = sum(count for (label, given), count in self.purposes.items() if label == given)
        return [
            percent(sum(right for _, right in self.homes), len(self.homes)),
            percent(self.calibration_error(), len(self.homes)),
            percent(self.links[True], self.links.total()),
            percent(right, self.purposes.total()),
            f"{self.macro_f1():.3f}" if self.purposes else "",
        ]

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


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.2%}" if whole else ""


def find(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / f"{name}.csv", folder / f"{name}.csv.gz") if path.exists()), None)


def read(path: Path | None) -> list[Row]:
    if path is None:
        return []
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return list(csv.DictReader(io.StringIO(content.decode())))


def fold_of(passenger: str) -> int:
    return zlib.crc32(passenger.encode()) % FOLDS


def export(results: Path, table: str, people: set[str]) -> Iterator[Row]:
    text = subprocess.run(["fareflow", "export", results, table], capture_output=True, check=True, text=True)
    header, *lines = text.stdout.splitlines()
    return csv.DictReader([header, *(line for line in lines if line.partition(",")[0] in people)])


def score(results: Path, labels: dict[str, list[Row]], people: set[str], total: Score) -> None:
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


def run(options: argparse.Namespace, folder: Path, labels: dict[str, list[Row]], known: set[str]) -> Path:
    """Runs the job with the labels of the `known` people, and gives its results."""
    inputs = {name: find(options.data, name) for name in ("tickets", "passengers", "rail_stations")}
    inputs["rail_stations"] = options.stations or inputs["rail_stations"]
    for name, rows in labels.items():
        if given := [row for row in rows if row["passenger"] in known]:
            inputs[name] = folder / f"{name}.csv"
            with (folder / f"{name}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, list(given[0]))
                writer.writeheader()
                writer.writerows(given)
    job: dict[str, object] = {"inputs": {name: str(path.resolve()) for name, path in inputs.items() if path}}
    if calendar := options.calendar or find(options.data.resolve(), "calendar"):
        job["calendar"] = str(calendar)
    (folder / "job.yaml").write_text(json.dumps(job, ensure_ascii=False))
    settings = [word for setting in options.set for word in ("--set", setting)]
    done = subprocess.run(["fareflow", "run", folder / "job.yaml", *settings], capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return folder / "results"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--stations", type=Path, help="a rail_stations file from outside DATA")
    parser.add_argument("--calendar", help="a built-in calendar")
    parser.add_argument("--labelled", default="0,300,all", help="how many people's labels each run gets")
    parser.add_argument(
        "--folds", type=int, default=FOLDS, choices=range(1, FOLDS + 1), help="how many fifths to score"
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()

    labels = {name: read(find(options.data, name)) for name in LABELS}
    people = sorted(
        {row["passenger"] for rows in labels.values() for row in rows},
        key=lambda p: (zlib.crc32(p.encode()), p),
    )
    print("| labelled people | homes right | calibration error | links right | purposes right | macro F1 |")
    print("|---|---:|---:|---:|---:|---:|")
    for count in options.labelled.split(","):
        total = Score()
        folds = range(options.folds)
        for left_out in [set(folds)] if count == "0" else [{fold} for fold in folds]:
            known = [person for person in people if fold_of(person) not in left_out]
            with tempfile.TemporaryDirectory() as folder:
                results = run(
                    options, Path(folder), labels, set(known if count == "all" else known[: int(count)])
                )
                score(results, labels, set(people) - set(known), total)
        print(f"| {count} | {' | '.join(total.cells())} |", flush=True)


if __name__ == "__main__":
    main()
