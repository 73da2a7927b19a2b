"""Past what 32 bits hold, and past what one machine has cores for. They need 8 GB, and 5 GB of disk."""

import json
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.long

ROOT = Path(__file__).parents[2]
SECONDS = 1800


def test_more_than_2_to_the_31_bytes_move_between_two_ranks(desk):
    moved = desk.fareflow("bytes", program="past_limits", ranks=2, seconds=SECONDS).stdout
    size = 2**31 + 2**27
    assert sorted(moved.splitlines()) == [f"exchanged {size}", f"reduced and broadcast {size}"]


def test_a_table_holds_more_than_2_to_the_32_rows(desk):
    desk.write(
        "taps.csv", "card,time,action\n" + "".join(f"{card},2019-01-07 08:00,entry\n" for card in range(9))
    )
    desk.write("job.yaml", "inputs: {taps: taps.csv}")
    desk.fareflow("job.yaml", program="past_limits", ranks=2, seconds=SECONDS)
    each = 2**20 + 1000
    assert desk.tables()["many"][0] == 4096 * each > 2**32
    assert desk.lines("counted", "count") == [str(9 * 2**31)]

    stages = json.loads((desk.folder / "results/manifest.json").read_text())["stages"]
    with h5py.File(desk.folder / "results" / next(s["file"] for s in stages if s["name"] == "many")) as file:
        for bucket in 0, 2046, 2047, 4092, 4095:  # on both sides of rows 2^31 and 2^32
            assert list(np.flatnonzero(file["many/bit"][bucket * each : (bucket + 1) * each])) == [each - 1]
    shutil.rmtree(desk.folder / "results")


def test_more_than_2_to_the_32_rows_are_read_and_accounted_for(desk):
    rows, groups, files = 2**20, 16, 257

    def constant(text):
        return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), [text])

    ignored = pa.table(
        {"card": constant("card1"), "time": constant("2019-01-07 08:00:00"), "action": constant("ignore")}
    )
    with pq.ParquetWriter(desk.folder / "0.parquet", ignored.schema) as writer:
        for _ in range(groups):
            writer.write_table(ignored)
    for number in range(1, files):
        shutil.copy(desk.folder / "0.parquet", desk.folder / f"{number}.parquet")
    desk.write(
        "taps.csv", "card,time,action,station\nc,2019-01-07 08:00,entry,A\nc,2019-01-07 08:20,exit,B\n"
    )
    desk.write("job.yaml", "inputs: {taps: ['*.parquet', taps.csv]}")
    desk.run(only="pairing", ranks=2, seconds=SECONDS)
    many = rows * groups * files
    assert many > 2**32
    assert desk.lines("accounting", "read", "used", "ignored") == [f"{many + 2},2,{many}"]


@pytest.mark.skipif(
    not shutil.which("smpirun"), reason="needs SimGrid; on Debian: apt-get install libsimgrid-dev"
)
def test_the_collectives_are_right_on_256_and_1024_simulated_ranks():
    """The driver checks what arrives."""
    lines = subprocess.check_output(
        [ROOT / "tools/simulate-cluster"], text=True, timeout=SECONDS
    ).splitlines()
    milliseconds = {
        (int(ranks), name): float(ms) for ranks, name, ms in (line.split(",") for line in lines[1:])
    }
    assert {ranks for ranks, _ in milliseconds} == {256, 1024}
    for name in "agree", "sum", "reduce", "gather":
        assert 0 < milliseconds[1024, name] < 4 * milliseconds[256, name], name
