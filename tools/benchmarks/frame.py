"""What the benchmarks share: cached data, measured processes and the table of results."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.table import Line

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / "build" / "benchmarks"
POLL_SECONDS = 0.02
SAMPLE_PEOPLE = 2000

Argument = str | int | float | Path


@dataclass(frozen=True)
class Measurement:
    name: str
    seconds: float
    peak_bytes: int
    output: Path
    """The folder or file that the program wrote."""

    def tables(self) -> set[str]:
        """Of a run of fareflow: a line for each, with its digest."""
        return set(subprocess.check_output(["fareflow", "tables", self.output], text=True).splitlines())


@dataclass(frozen=True)
class Bench:
    ranks: int
    seed: int
    repeats: int
    scratch: Path
    """Empty at the start, and removed at the end."""
    lines: list[Line] = field(default_factory=list)

    def record(
        self,
        work: str,
        size: str,
        seconds: float,
        peak_bytes: int | None = None,
        peer: str = "",
        peer_seconds: float | None = None,
        at_least: bool = False,
    ) -> None:
        """Adds a line to the table of results."""
        self.lines.append(Line(work, size, seconds, peak_bytes, peer, peer_seconds, at_least))

    def compare(self, work: str, size: str, ours: Measurement, *peers: Measurement) -> None:
        """Adds a line with the fastest of the peers."""
        peer = min(peers, key=lambda measured: measured.seconds)
        name = f"{peer.name}, in {peer.peak_bytes / 2**20:,.0f} MiB"
        self.record(work, size, ours.seconds, ours.peak_bytes, name, peer.seconds)

    def mpirun(self, *arguments: Argument) -> list[Argument]:
        # Unbound, the ranks keep to the cores that this process was given, as the peers do.
        return ["mpirun", "-n", self.ranks, "--bind-to", "none", "fareflow", *arguments]

    def generate(self, kind: str, people: int, days: int | None = None) -> Path:
        """The folder of `fareflow generate`, kept between runs while a small sample comes out the same."""
        folder = HOME / f"{kind}-{people}-people-{days or 'default'}-days-seed-{self.seed}"
        options: list[Argument] = ["--seed", self.seed]
        options += ["--days", days] if days else []
        with tempfile.TemporaryDirectory(dir=self.scratch) as sample:
            watch(["fareflow", "generate", kind, sample, "--people", SAMPLE_PEOPLE, *options])
            checksums = Path(sample, ".generated").read_text()
        stamp = folder / ".sample"
        if not stamp.exists() or stamp.read_text() != checksums:
            print(f"generating {folder}", file=sys.stderr)
            watch(self.mpirun("generate", kind, folder, "--people", people, *options))
            (folder / "ring_labels.csv").unlink(missing_ok=True)  # large, and no benchmark reads it
            stamp.write_text(checksums)
            os.sync()  # or the first program measured would pay for writing it out
        for path in folder.glob("*.csv"):
            read_into_cache(path)
        return folder

    def measure(self, name: str, command: Sequence[Argument], output: Path) -> Measurement:
        """The fastest of the repeats. The folder `output` is removed before each, so nothing is reused."""
        runs = []
        for _ in range(self.repeats):
            print(f"running {name}", file=sys.stderr)
            shutil.rmtree(output, ignore_errors=True)
            runs.append(watch(command))
        return Measurement(name, *min(runs), output)

    def fareflow(self, *arguments: Argument, name: str = "fareflow") -> Measurement:
        """Measures `fareflow run ARGUMENTS` into a fresh results folder."""
        output = self.scratch / name
        return self.measure(name, self.mpirun("run", *arguments, "--set", f"output={output}"), output)

    def alone(self, *arguments: Argument) -> Measurement:
        """The same as one process, without mpirun."""
        output = self.scratch / "alone"
        return self.measure("fareflow", ["fareflow", "run", *arguments, "--set", f"output={output}"], output)

    def peer(self, name: str, script: str, *arguments: Argument) -> Measurement:
        """Measures `peers/SCRIPT.py ARGUMENTS OUTPUT THREADS`. The script makes the folder OUTPUT."""
        output = self.scratch / name
        path = Path(__file__).parent / "peers" / f"{script}.py"
        return self.measure(name, [sys.executable, path, *arguments, output, self.ranks], output)

    def export(self, run: Measurement, table: str) -> Path:
        """One of fareflow's tables as a CSV file."""
        path = self.scratch / f"{run.name}-{table}.csv"
        with path.open("wb") as file:
            subprocess.run(["fareflow", "export", run.output, table], stdout=file, check=True)
        return path


def positive(text: str) -> int:
    """A type for options."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def read_into_cache(path: Path) -> None:
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass


def watch(command: Sequence[Argument]) -> tuple[float, int]:
    """Runs a command. Gives its wall time, and the sum of the peak resident bytes of all its processes."""
    words = [str(word) for word in command]
    peaks: dict[int, int] = {}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        ended = threading.Event()

        def poll() -> None:
            while not ended.wait(POLL_SECONDS):
                note_peaks(process.pid, peaks)

        poller = threading.Thread(target=poll, daemon=True)
        poller.start()
        status = process.wait()
        seconds = time.perf_counter() - start
        ended.set()
        poller.join()
        if status != 0:
            log.seek(0)
            sys.exit(f"{log.read()}{shlex.join(words)} ended with status {status}")
    return seconds, sum(peaks.values())


def note_peaks(pid: int, peaks: dict[int, int]) -> None:
    """Reads the kernel's high-water mark of a process and of all its descendants."""
    with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peaks[pid] = int(line.split()[1]) * 1024
        for thread in Path(f"/proc/{pid}/task").iterdir():
            for child in (thread / "children").read_text().split():
                note_peaks(int(child), peaks)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown."""
    for cells in (header, ["---"] + ["---:"] * (len(header) - 1), *rows):
        print(f"| {' | '.join(cells)} |")
    print()
