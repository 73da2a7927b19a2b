"""What must not change, and what must not grow, with the ranks; and the sweeps that measure the rest."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

TOOLS = Path(__file__).parents[2] / "tools"
sys.path.append(str(TOOLS))

from sweeps.figures import read_point, tabulate  # noqa: E402


def names_in(folder):
    return sorted(path.name for path in folder.rglob("*"))


def test_files_grow_with_neither_ranks_nor_buckets(desk):
    (desk.folder / "spill").mkdir()
    counts = []
    for people, ranks in (100, 1), (3000, 4):
        desk.fareflow("generate", "rail", f"in{ranks}", "--people", people)
        spilling = "memory_per_rank=1MiB", "scratch=../spill"
        desk.run(*spilling, job=f"in{ranks}/job.yaml", only="chains,city_od", ranks=ranks)
        counts.append(len(names_in(desk.folder / f"in{ranks}/results")))
    assert counts[0] == counts[1] < 20
    assert names_in(desk.folder / "spill") == []


@pytest.mark.long
@pytest.mark.parametrize("kind", ["rail", "metro"])
def test_64_ranks_give_the_same_tables_and_files(desk, kind):
    desk.fareflow("generate", kind, ".", "--people", 500)
    desk.run("output=alone")
    desk.run(ranks=64, seconds=900)
    assert desk.tables() == desk.tables("alone")
    assert names_in(desk.folder / "results") == names_in(desk.folder / "alone")


def test_a_sweeps_figures_are_those_worked_by_hand(desk):
    header = "stage,activity,rank,seconds,peak_mib\n"
    one = desk.write("one.csv", header + "input,read,0,4,10\nrings,compute,0,5,30\nrings,write,0,3,30\n")
    two = desk.write(
        "two.csv",
        header
        + "input,read,0,2,10\ninput,exchange,0,1,10\nrings,compute,0,4,20\nrings,write,0,1,20\n"
        + "input,read,1,2,10\ninput,exchange,1,1,10\nrings,compute,1,2,21\nrings,wait,1,2,21\n",
    )
    points = [read_point(one), read_point(two)]
    assert tabulate(points, weak=False)[1] == pytest.approx(
        {"ranks": 2, "seconds": 8, "speed_up": 1.5, "efficiency": 0.75, "imbalance": 0.2}
        | {"read": 2, "exchange": 1, "compute": 3, "write": 0.5, "wait": 1, "peak_mib": 21}
    )
    assert tabulate(points, weak=True)[1]["efficiency"] == 1.5


def test_a_sweep_runs_on_one_machine(desk):
    command = (
        sys.executable,
        "-m",
        "sweeps",
        "strong",
        "--ranks",
        "1,2",
        "--people",
        "300",
        "--only",
        "city_od",
    )
    env = os.environ | {"PYTHONPATH": str(TOOLS), "TMPDIR": str(desk.folder.parent)}
    printed = subprocess.check_output(command, cwd=desk.folder, env=env, text=True, timeout=120)
    assert "| ranks | seconds | speed-up | efficiency | imbalance | read | exchange |" in printed
    with (desk.folder / "scaling/strong.csv").open() as table:
        assert [row["ranks"] for row in csv.DictReader(table)] == ["1", "2"]
    assert names_in(desk.folder / "scaling") == [
        *("strong-timings-1.csv", "strong-timings-2.csv", "strong.csv", "strong.png")
    ]


def estimate(desk, *settings):
    words = [word for setting in settings for word in ("--set", setting)]
    report = desk.fareflow("check", "job.yaml", "--only", "chains,city_od", *words).stdout
    return report.partition("estimate for about ")[2]


def test_check_estimates_the_rows_and_sizes_of_a_run(desk):
    desk.fareflow("generate", "rail", ".", "--people", 50_000)
    tickets = pa.csv.read_csv(desk.folder / "tickets.csv")
    pq.write_table(tickets, desk.folder / "tickets.parquet", row_group_size=50_000)
    for path in "tickets.csv", "tickets.parquet":
        assert int(estimate(desk, f"inputs.tickets={path}").split()[0]) == pytest.approx(
            len(tickets), rel=0.15
        )

    roomy, tight = estimate(desk), estimate(desk, "memory_per_rank=4MiB")
    assert re.search(r"^ +1 .* none", roomy, re.MULTILINE) and roomy.count("<- advised") == 1
    spilled_mib = int(re.search(r"^ +1 .* MiB +(\d+) MiB", tight, re.MULTILINE)[1])
    assert spilled_mib == pytest.approx(len(tickets) * 40 / 2**20, rel=0.3)

    desk.run(only="chains,city_od")
    assert estimate(desk) == ""
