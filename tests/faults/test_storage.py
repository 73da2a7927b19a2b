"""Full disks, kills and damaged files: one clear message, no hang, and the earlier results whole."""

import fcntl
import itertools
import json
import shutil
from pathlib import Path

import pytest

ONLY = "rings,city_od"
CHANGE = "period.to=2019-01-20"


def fault(kind, call, rank=0, folder="results"):
    library = Path(shutil.which("fareflow")).parent / "libfailing_disk.so"
    settings = {"FAULT": kind, "FAULT_CALL": call, "FAULT_RANK": rank, "FAULT_FOLDER": folder}
    # Preloading splits its paths at spaces, and the search path does not.
    settings |= {"LD_LIBRARY_PATH": library.parent, "LD_PRELOAD": library.name}
    return ["env", *(f"{name}={value}" for name, value in settings.items())]


@pytest.fixture
def done(desk):
    """A desk with the results of one run."""
    rows = [f"p{n % 50},2019-01-{1 + n % 28:02} {n % 24:02}:10:00,S{n % 7},S{n % 5}\n" for n in range(400)]
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rows))
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}\ncheckpoint_seconds: 0")
    desk.run(only=ONLY)
    return desk


@pytest.mark.parametrize(
    ("kind", "ranks", "step"), [("full", 1, 9), ("kill", 1, 9), ("full", 2, 11), ("kill", 2, 23)]
)
def test_a_failing_storage_call_leaves_the_old_results_or_the_new(done, kind, ranks, step):
    old, old_legs = done.tables(), done.csv("ring_legs")
    done.run(CHANGE, "output=expected", only=ONLY)
    new = done.tables("expected")
    assert new != old

    # Each attempt goes on from the checkpoint of the one before, and fails a little later.
    for call in itertools.count(1, step):
        arguments = ("run", "job.yaml", "--only", ONLY, "--set", CHANGE)
        attempt = done.fareflow(*arguments, ranks=ranks, status=None, prefix=fault(kind, call, ranks - 1))
        if attempt.returncode == 0:
            break
        if kind == "full":
            assert attempt.returncode == 1
            assert attempt.stderr.count("fareflow: cannot ") == 1, attempt.stderr
        else:
            assert attempt.returncode in (-9, 137)
        if done.tables() != new:
            assert done.csv("ring_legs") == old_legs
    assert call > 1
    assert done.tables() == new
    assert done.csv("ring_legs") == done.csv("ring_legs", "expected")


def test_a_signal_stops_all_ranks_and_another_number_goes_on(done):
    before = done.tables()
    log = done.run(CHANGE, only=ONLY, ranks=2, status=75, prefix=fault("stop", 1, 1, folder="city_od."))
    assert log.count("stopped by a signal") == 1
    assert done.tables() == before

    log = done.run(CHANGE, only=ONLY, ranks=3)
    assert "rings" in next(line for line in log.splitlines() if line.startswith("still valid"))
    done.run(CHANGE, "output=expected", only=ONLY)
    assert done.tables() == done.tables("expected")


def test_a_full_scratch_disk_on_one_rank_ends_all(done):
    rows = [f"p{n},2019-01-01 08:10:00,A,B\n" for n in range(3000)]
    done.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rows))
    log = done.run("memory_per_rank=1MiB", ranks=2, status=1, prefix=fault("full", 1, 1, folder=".fareflow-"))
    assert log.count("fareflow: ") == 1
    assert "scratch file" in log and "No space left" in log


def rings_file(desk):
    manifest = json.loads((desk.folder / "results/manifest.json").read_text())
    return (
        desk.folder
        / "results"
        / next(stage["file"] for stage in manifest["stages"] if stage["name"] == "rings")
    )


def test_a_changed_byte_is_found_on_reading(done):
    path = rings_file(done)
    first_departure = (1546301400).to_bytes(4, "little")  # 2019-01-01 00:10:00
    path.write_bytes(path.read_bytes().replace(first_departure, (1546301401).to_bytes(4, "little")))
    assert "is damaged" in done.fareflow("export", "results", "ring_legs", status=2).stderr


def test_a_cut_off_file_is_found_and_made_again(done):
    legs, path = done.csv("ring_legs"), rings_file(done)
    path.write_bytes(path.read_bytes()[:-100])
    assert "is damaged" in done.fareflow("export", "results", "ring_legs", status=2).stderr
    done.run(only=ONLY)
    assert done.csv("ring_legs") == legs


def test_two_runs_cannot_share_a_folder(done):
    with (done.folder / "results/.fareflow-lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "in use by another run" in done.refused(ranks=2)
    done.run(only=ONLY)


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_a_folder_with_other_files_is_left_alone(done, name):
    mine = done.write(f"mine/{name}", "{}")
    assert name in done.refused("output=mine")
    assert list(mine.parent.iterdir()) == [mine]


def test_results_of_a_later_format_are_refused(done):
    path = done.folder / "results/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"fareflow_format": 999}))
    assert "use a newer one" in done.fareflow("tables", "results", status=2).stderr
