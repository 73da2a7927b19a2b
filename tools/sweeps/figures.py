"""A sweep's figures, from the timings that each run stores."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

ACTIVITIES = "read", "exchange", "compute", "write", "wait"


@dataclass(frozen=True)
class Point:
    ranks: int
    seconds: float
    """Of the slowest rank, without the launch."""
    imbalance: float
    """How much longer the busiest rank reads and computes than the mean rank, as a share of that."""
    activities: dict[str, float]
    """The mean rank's seconds."""
    peak_mib: int


def read_point(timings: Path) -> Point:
    by_rank: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    peak_mib = 0
    with timings.open() as file:
        for row in csv.DictReader(file):
            by_rank[row["rank"]][row["activity"]] += float(row["seconds"])
            peak_mib = max(peak_mib, int(row["peak_mib"]))
    ranks = list(by_rank.values())
    busy = [rank["read"] + rank["compute"] for rank in ranks]
    return Point(
        ranks=len(ranks),
        seconds=max(sum(rank.values()) for rank in ranks),
        imbalance=max(busy) / fmean(busy) - 1,
        activities={name: fmean(rank[name] for rank in ranks) for name in ACTIVITIES},
        peak_mib=peak_mib,
    )


def tabulate(points: Sequence[Point], weak: bool) -> list[dict[str, float]]:
    """Speed-up and efficiency are over the first point. A weak sweep's speed-up counts its greater work."""
    rows = []
    for point in points:
        growth = point.ranks / points[0].ranks
        speed_up = points[0].seconds / point.seconds * (growth if weak else 1)
        row = {"ranks": point.ranks, "seconds": point.seconds, "speed_up": speed_up}
        row |= {"efficiency": speed_up / growth, "imbalance": point.imbalance}
        rows.append(row | point.activities | {"peak_mib": point.peak_mib})
    return rows


def write_csv(rows: Sequence[dict[str, float]], path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({name: round(value, 4) for name, value in row.items()} for row in rows)


def markdown(rows: Sequence[dict[str, float]]) -> str:
    formats = {"ranks": "d", "efficiency": ".0%", "imbalance": ".1%", "peak_mib": "d"}
    lines = [
        [name.replace("_up", "-up").replace("_mib", " MiB") for name in rows[0]],
        ["---:"] * len(rows[0]),
    ]
    lines += [[format(value, formats.get(name, ".2f")) for name, value in row.items()] for row in rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
