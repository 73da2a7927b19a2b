"""Loads real exports as they are, through the job that `fareflow init` writes, and checks the accounts.

    tools/env python3 tools/checks/inputs.py DATA

DATA holds the folders shenzhen-taps, shanghai-taps, guadalajara-bikes and porto-alegre.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

# The files, the options of init, and the rows of one input, counted without fareflow.
CASES: list[tuple[str, list[str], str, int]] = [
    ("shenzhen-taps/14_14.csv", [], "taps", 37_000),
    ("shanghai-taps/*.txt", ["--encoding", "gbk"], "taps", 28_758),
    ("guadalajara-bikes/*.csv*", [], "trips", 180_971),
    ("porto-alegre/*.zip", [], "gtfs", 153_065),
]


def fareflow(*arguments: str | Path) -> str:
    done = subprocess.run(["fareflow", *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def adds_up(files: list[Path], options: list[str], name: str, rows: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "job.yaml")
        job.write_text(fareflow("init", *files, *options))
        fareflow("run", job, "--only", "accounting" if name == "gtfs" else "trips")
        table = fareflow("export", Path(folder, "results"), "accounting")
    print(files[0].parent.name, table, sep="\n")
    accounts = {
        row["input"]: {key: int(row[key]) for key in row if key != "input"}
        for row in csv.DictReader(table.splitlines())
    }
    return accounts[name]["read"] == rows and all(
        account["read"] == account["used"] + account["ignored"] and account["rejected"] == 0
        for account in accounts.values()
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    failed = [
        files
        for files, options, name, rows in CASES
        if not adds_up(sorted(Path(sys.argv[1]).glob(files)), options, name, rows)
    ]
    sys.exit(f"the accounts do not add up: {', '.join(failed)}" if failed else 0)
