"""The one table of docs/speed.md."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

HEADER = (
    "| work | size | seconds | peak MiB | beside | its seconds | times as fast |\n"
    "|---|---|---:|---:|---|---:|---:|\n"
)


@dataclass(frozen=True)
class Line:
    work: str
    size: str
    seconds: float
    peak_bytes: int | None = None
    peer: str = ""
    peer_seconds: float | None = None
    at_least: bool = False
    """The peer was stopped before it had finished."""

    def __str__(self) -> str:
        memory = f"{self.peak_bytes / 2**20:,.0f}" if self.peak_bytes else ""
        cells = [self.work, self.size, short(self.seconds), memory, self.peer, "", ""]
        if self.peer_seconds is not None:
            over = "over " if self.at_least else ""
            cells[5:] = over + short(self.peer_seconds), f"{over}{self.peer_seconds / self.seconds:,.2f}"
        return f"| {' | '.join(cells)} |\n"


def short(seconds: float) -> str:
    decimals = 1 + sum(seconds < limit for limit in (10, 0.1, 0.01, 0.001))
    return f"{seconds:,.{decimals}f}"


def rounded(rows: float, unit: str) -> str:
    """A size in two digits, which another seed mostly leaves as it is."""
    count = float(f"{rows:.2g}")
    return f"{count / 1e6:g} million {unit}" if count >= 1e6 else f"{count:,.0f} {unit}"


def write(page: Path, benchmark: str, lines: Iterable[Line]) -> None:
    """Replaces the benchmark's part of the table, which starts with a row of its name."""
    text = page.read_text()
    above, below = text.split(HEADER)
    end = below.index("\n\n") + 1 if below.startswith("|") else 0
    parts = re.split(r"^(?=\| \*\*)", below[:end], flags=re.MULTILINE)
    title = f"| **{benchmark}** | | | | | | |\n"
    new = title + "".join(map(str, lines))
    parts = [new if part.startswith(title) else part for part in parts]
    page.write_text(above + HEADER + "".join(parts) + ("" if new in parts else new) + below[end:])
