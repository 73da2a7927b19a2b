"""Full disks, kills and damaged files: one clear message, no hang, and the earlier results whole."""

import fcntl
import itertools
import json
import shutil
import subprocess

import pytest

ONLY = "rings,city_od"
CHANGE = "period.to=2019-01-20"


@pytest.fixture
def done(desk):
    """A desk with the results of one run."""
    rows = [f"p{n % 50},2019-01-{1 + n % 28:02} {n % 24:02}:10:00,S{n % 7},S{n % 5}\n" for n in range(400)]
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rows))
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}\ncheckpoint_seconds: 0")
    desk.run(only=ONLY)
    return desk


class Rerun:
    """The job with a changed setting, to be tried from the old results again and again."""

    def __init__(self, desk):
        self.desk = desk
        self.old = desk.tables()
        self.old_legs = desk.csv("ring_legs")
        desk.run(CHANGE, "output=expected", only=ONLY)
        self.new = desk.tables("expected")
        assert self.new != self.old
        shutil.copytree(desk.folder / "results", desk.folder / "old")

    def fails_cleanly(self, kind, **options):
        """False if the fault was never reached."""
        desk = self.desk
        shutil.rmtree(desk.folder / "results")
        shutil.copytree(desk.folder / "old", desk.folder / "results")
        attempt = desk.fareflow("run", "job.yaml", "--only", ONLY, "--set", CHANGE, status=None, **options)
        if attempt.returncode != 0 and kind == "full":
            assert attempt.returncode == 1
            assert attempt.stderr.count("fareflow: ") == attempt.stderr.count("fareflow: cannot ") == 1
        elif attempt.returncode != 0:
            assert attempt.returncode in (-9, 137), attempt.stderr
        if desk.tables() != self.new:
            assert desk.csv("ring_legs") == self.old_legs
        desk.run(CHANGE, only=ONLY)
        assert desk.tables() == self.new
        return attempt.returncode != 0


def storage_cases():
    for kind in ("full", "kill"):
        yield pytest.param(kind, 1, 0, 23)
        yield pytest.param(kind, 2, 1, 31)
        for ranks, rank in [(1, 0), (2, 0), (2, 1)]:
            yield pytest.param(kind, ranks, rank, 1, marks=pytest.mark.long)


@pytest.mark.parametrize(("kind", "ranks", "rank", "step"), list(storage_cases()))
def test_a_failing_storage_call_leaves_the_old_results_or_the_new(done, fault, kind, ranks, rank, step):
    rerun = Rerun(done)
    for call in itertools.count(1, step):
        if not rerun.fails_cleanly(kind, ranks=ranks, prefix=fault(kind, call, rank)):
            break
    assert call > 20


def test_a_kill_at_each_commit_point(done, fault):
    rerun = Rerun(done)
    for manifest, least in [(".fareflow-checkpoint", 9), ("manifest.json", 3)]:
        for call in itertools.count(2, 3):  # each is a write, a sync and a rename
            if not rerun.fails_cleanly("kill", prefix=fault("kill", call + 1, folder=manifest)):
                break
        assert call > least


@pytest.mark.long
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_disk_that_really_fills(done, ranks):
    """The results lie on a small file system of the test's own, which is larger at each try."""
    if subprocess.run(
        ["unshare", "-rm", "mount", "-t", "tmpfs", "small", done.folder / "results"]
    ).returncode:
        pytest.skip("needs user namespaces")
    expected = done.tables()
    script = """mount -t tmpfs -o size=$1k small results || exit
                mpirun -n $2 fareflow run job.yaml --only $3; status=$?
                mount -o remount,size=10m results && fareflow run job.yaml --only $3 && cp -a results again
                exit $status"""
    for kib in itertools.count(4, 20):
        shutil.rmtree(done.folder / "again", ignore_errors=True)
        prefix = ["unshare", "-rm", "sh", "-c", script, "sh", str(kib), str(ranks), ONLY]
        attempt = done.fareflow(status=None, prefix=prefix)
        assert done.tables("again") == expected
        if attempt.returncode == 0:
            break
        assert attempt.stderr.count("fareflow: ") == attempt.stderr.count("fareflow: cannot ") == 1
    assert kib > 50


def test_a_signal_stops_all_ranks_and_another_number_goes_on(done, fault):
    before = done.tables()
    log = done.run(CHANGE, only=ONLY, ranks=2, status=75, prefix=fault("stop", 1, 1, folder="city_od."))
    assert log.count("stopped by a signal") == 1
    assert done.tables() == before

    log = done.run(CHANGE, only=ONLY, ranks=3)
    assert "rings" in next(line for line in log.splitlines() if line.startswith("still valid"))
    done.run(CHANGE, "output=expected", only=ONLY)
    assert done.tables() == done.tables("expected")


def test_a_full_scratch_disk_on_one_rank_ends_all(done, fault):
    rows = [f"p{n},2019-01-01 08:10:00,A,B\n" for n in range(3000)]
    done.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rows))
    log = done.run("memory_per_rank=1MiB", ranks=2, status=1, prefix=fault("full", 1, 1, folder=".fareflow-"))
    assert log.count("fareflow: ") == 1
    assert "scratch file" in log and "No space left" in log


def change_a_time(content):
    first_departure = 1546301400  # 2019-01-01 00:10:00
    return content.replace(first_departure.to_bytes(4, "little"), (first_departure + 1).to_bytes(4, "little"))


DAMAGES = {
    "a changed value": change_a_time,
    "a changed header": lambda content: content.replace(b"OHDR\x02", b"OHDR\x03"),
    "a changed name": lambda content: content.replace(b"S0S1", b"S0S9"),
    "a lost end": lambda content: content[:-100],
    "nothing left": lambda content: b"",
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_found_and_made_again(done, file_of, damage):
    legs, path = done.csv("ring_legs"), file_of("rings")
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert "is damaged" in done.fareflow("export", "results", "ring_legs", status=2).stderr
    log = done.run(only=ONLY, ranks=2)
    assert "to run: rings\n" in log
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
