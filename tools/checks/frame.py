"""What the checks share: runs of the program, and figures with their bounds."""

import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    least: float = -math.inf
    most: float = math.inf

    @property
    def met(self) -> bool:
        return self.least <= self.value <= self.most


def exactly(name: str, value: float, expected: float) -> Figure:
    return Figure(name, value, expected, expected)


class Run:
    """A job, run on two ranks into a folder of its own. The job is a file, or what such a file would hold."""

    def __init__(
        self, scratch: Path, job: Path | Mapping[str, object], *settings: str, only: str = ""
    ) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.results = self.folder / "results"
        if not isinstance(job, Path):
            (self.folder / "job.yaml").write_text(json.dumps(job, default=str, ensure_ascii=False))
            job = self.folder / "job.yaml"
        command = ["mpirun", "-n", "2", "fareflow", "run", str(job), *(["--only", only] if only else [])]
        for setting in (f"output={self.results}", *settings):
            command += ["--set", setting]
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        self.seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(done.stderr)

    def export(self, table: str) -> Path:
        path = self.folder / f"{table}.csv"
        with path.open("wb") as file:
            subprocess.run(["fareflow", "export", self.results, table], stdout=file, check=True)
        return path

    def table(self, name: str) -> pl.DataFrame:
        return pl.read_csv(self.export(name), infer_schema_length=None)
