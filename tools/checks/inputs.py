"""Loads real exports as they are, through the job that `fareflow init` writes, and checks the accounts.

Data sets: shenzhen-taps, shanghai-taps, guadalajara-bikes and porto-alegre.
"""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from checks.frame import Figure, Run, exactly

# The files, the options of init, and the rows of one input, counted without fareflow.
CASES: list[tuple[str, list[str], str, int]] = [
    ("shenzhen-taps/14_14.csv", [], "taps", 37_000),
    ("shanghai-taps/*.txt", ["--encoding", "gbk"], "taps", 28_758),
    ("guadalajara-bikes/*.csv*", [], "trips", 180_971),
    ("porto-alegre/*.zip", [], "gtfs", 153_065),
]


def figures(data: Path, scratch: Path) -> Iterator[Figure]:
    job = scratch / "job.yaml"
    for files, options, name, rows in CASES:
        command = ["fareflow", "init", *map(str, sorted(data.glob(files))), *options]
        job.write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
        accounts = Run(scratch, job, only="accounting" if name == "gtfs" else "trips").table("accounting")
        yield exactly(f"{files}: rows read", accounts.filter(input=name)["read"].item(), rows)
        unused = accounts.filter(pl.col("read") != pl.col("used") + pl.col("ignored"))
        yield exactly(f"{files}: inputs with rows neither used nor ignored", len(unused), 0)
